package call

import "github.com/clplan/clplan/steps/internal/command"

// UnevenPitches is the reason for the skip of RequireWholeRows.
const UnevenPitches = "the driver maps the image at pitches that no call on a buffer takes"

func (l *Lowerer) rows(at command.Place) Rows { return Rows{l.objects[at.Object], at} }

func (l *Lowerer) transfer(t command.Transfer) {
	if t.Op == nil {
		l.add(Copy{From: l.rows(t.From), To: l.rows(t.To)})
		return
	}
	pending := l.enqueue(t.Op, l.transferCall(t))
	switch {
	case pending == nil:
	case t.To.Object.Kind == command.Host:
		pending.writes = l.objects[t.To.Object]
	case t.From.Object.OnHost() && t.Op.Blocking:
		l.noteLag(t.Op)
	}
}

// transferCall is the read, write or copy between two places. A transfer of clplan's own has no Op.
func (l *Lowerer) transferCall(t command.Transfer) Call {
	function := t.Call()
	blocking := boolean(t.Op != nil && t.Op.Blocking)
	from := t.From
	to := t.To
	source := l.objects[from.Object]
	target := l.objects[to.Object]
	switch {
	case from.Object.Kind == command.SVM || to.Object.Kind == command.SVM:
		return Call{Function: function, Args: []Arg{blocking, l.rows(to).Start(), l.rows(from).Start(), Number(from.Size())}, Since: 200}
	case from.Object.OnHost():
		return l.hostTransferCall(function, blocking, to, from)
	case to.Object.OnHost():
		return l.hostTransferCall(function, blocking, from, to)
	case from.Object.HasPixels() && to.Object.HasPixels():
		return newCall(function, source, target, Sizes(from.Origin), Sizes(to.Origin), Sizes(from.Region))
	case from.Object.HasPixels():
		return newCall(function, source, target, Sizes(from.Origin), Sizes(from.Region), Number(to.Origin[0]))
	case to.Object.HasPixels():
		return newCall(function, source, target, Number(from.Origin[0]), Sizes(to.Origin), Sizes(to.Region))
	case from.Rect:
		return newCall(function, source, target, Sizes(from.Origin), Sizes(to.Origin), Sizes(from.Region),
			Number(from.Pitch[0]), Number(from.Pitch[1]), Number(to.Pitch[0]), Number(to.Pitch[1]))
	}
	return newCall(function, source, target, Number(from.Origin[0]), Number(to.Origin[0]), Number(from.Region[0]))
}

// hostTransferCall is a read or a write of a place in an image or a buffer.
func (l *Lowerer) hostTransferCall(function string, blocking Arg, at, host command.Place) Call {
	object := l.objects[at.Object]
	pointer := l.rows(host).Start()
	if !at.Object.HasPixels() && !at.Rect {
		return newCall(function, object, blocking, Number(at.Origin[0]), Number(at.Region[0]), pointer)
	}
	row, slice := l.hostPitches(host, at)
	if at.Object.HasPixels() {
		return newCall(function, object, blocking, Sizes(at.Origin), Sizes(at.Region), row, slice, pointer)
	}
	var hostOrigin Sizes
	if host.Rect {
		hostOrigin = host.Origin
		pointer.Offset = 0
	}
	return newCall(function, object, blocking, Sizes(at.Origin), hostOrigin, Sizes(at.Region),
		Number(at.Pitch[0]), Number(at.Pitch[1]), row, slice, pointer)
}

// hostPitches are the pitches with which a call on one place is given another on the host.
func (l *Lowerer) hostPitches(host, on command.Place) (row, slice Arg) {
	if !host.Object.HasPixels() {
		pitch := command.HostPitch(on, host.Pitch)
		return Number(pitch[0]), Number(pitch[1])
	}
	mapping := l.objects[host.Object]
	row = RowPitch(mapping)
	if host.Object.Extent[1] == 1 {
		// The driver's row pitch parts nothing here, so it may be anything.
		row = Number(host.Object.Extent[0] * host.Object.Unit())
	}
	switch {
	case host.Region[2] > 1:
		slice = Pitch{Mapping: mapping, Slice: true}
		if on.Rect {
			l.add(RequireWholeRows{Row: row, Slice: slice})
		}
		return row, slice
	case host.Region[1] <= 1:
		return Number(0), Number(0)
	case on.Object.HasLayers():
		return row, row
	}
	return row, Number(0)
}

func (l *Lowerer) fillCall(f command.Fill) Call {
	to := f.To
	value := Bytes{Value: f.Value}
	switch to.Object.Kind {
	case command.Image:
		return newCall(f.Call(), l.objects[to.Object], value, Sizes(to.Origin), Sizes(to.Region))
	case command.SVM:
		return Call{Function: f.Call(), Args: []Arg{l.rows(to).Start(), value, Number(len(f.Value)), Number(to.Region[0])}, Since: 200}
	}
	return newCall(f.Call(), l.objects[to.Object], value, Number(len(f.Value)), Number(to.Origin[0]), Number(to.Region[0]))
}
