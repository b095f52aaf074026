package call

import "github.com/clplan/clplan/steps/internal/command"

func (l *Lowerer) mapObject(m command.Map) {
	of := m.Mapping.Of
	mapping := l.newMemory(m.Mapping)
	mapping.Parent = l.objects[of.Object]
	mapping.Queue = l.queues[m.Op.Queue]
	blocking := boolean(m.Op.Blocking)
	flags := Constant{mapFlagNames[m.Mapping.Access], uint64(m.Mapping.Access)}
	c := Call{Function: m.Call(), Makes: mapping}
	switch of.Object.Kind {
	case command.Image:
		c.Args = []Arg{mapping.Parent, blocking, flags, Sizes(of.Origin), Sizes(of.Region), PointerToPitch{mapping, false}, PointerToPitch{mapping, true}}
	case command.SVM:
		c = Call{Function: m.Call(), Args: []Arg{blocking, flags, l.rows(of).Start(), Number(of.Region[0])}, Since: 200}
		if of.Object.IsUSM() {
			c = newCall(m.Call())
		}
	default:
		c.Args = []Arg{mapping.Parent, blocking, flags, Number(of.Origin[0]), Number(of.Region[0])}
	}
	pending := l.enqueue(m.Op, c)
	if of.Object.Kind == command.SVM {
		l.add(Assign{Mapping: mapping, Address: l.rows(of).Start()})
	}
	if pending != nil {
		l.add(JudgeMapping{Mapping: mapping, Lender: l.objects[m.Mapping.Lender()]})
		return
	}
	l.await(mapping.Queue, unmapCall(mapping))
	delete(l.objects, m.Mapping)
	l.dropHandle(mapping)
}

func unmapCall(mapping *Handle) Call {
	function := command.Unmap{Mapping: mapping.Object}.Call()
	if mapping.Object.Of.Object.IsUSM() {
		return Call{Function: function, Ends: mapping}
	}
	if mapping.Parent.Type == SVM {
		return Call{Function: function, Args: []Arg{Address{Memory: mapping}}, Ends: mapping, Since: 200}
	}
	return Call{Function: function, Args: []Arg{mapping.Parent, Address{Memory: mapping}}, Ends: mapping}
}

func (l *Lowerer) unmap(u command.Unmap) {
	mapping := l.objects[u.Mapping]
	if pending := l.enqueue(u.Op, unmapCall(mapping)); pending != nil {
		// While a user event holds the unmap back, the CPU may go on using the mapping.
		pending.unmaps = mapping
	}
}
