package pixel

import (
	"bytes"
	"slices"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// TolerantSource is a source that has been through an image or a plan's own kernel, and so may have changed as its Rule allows.
type TolerantSource struct {
	data.Source
	Rule
	// Phase is the position at which some element starts.
	Phase int64
}

// modulo is never negative.
func modulo(n, size int64) int64 { return (n%size + size) % size }

// AllowChanges describes content once an image of this format holds it. converted is
// set if it came as numbers, from a kernel or a fill.
func (f Format) AllowChanges(content shadow.Content, converted bool) shadow.Content {
	rule := f.Rule(converted)
	if rule.IsStrict() {
		return content
	}
	content = rule.AllowChanges(content, 0)
	// What a kernel wrote to a buffer has no source to take the rule, so its maker takes the format.
	inImage := map[*shadow.Maker]*shadow.Maker{}
	for i, run := range content {
		if run.Maker == nil || run.Maker.PixelSize != 0 {
			continue
		}
		if inImage[run.Maker] == nil {
			maker := *run.Maker
			maker.Format = f.Format
			maker.PixelSize = f.Size
			inImage[run.Maker] = &maker
		}
		content[i].Maker = inImage[run.Maker]
		content[i].Position = run.Offset
	}
	return content
}

// AllowChanges applies the rule to content, in which some element starts at the offset start.
func (r Rule) AllowChanges(content shadow.Content, start int64) shadow.Content {
	if r.IsStrict() {
		return content
	}
	content = slices.Clone(content)
	// Most runs are rows of the same few sources, and looking through a source takes time.
	tolerantOf := map[TolerantSource]data.Source{}
	for i, run := range content {
		if run.Source == nil {
			continue
		}
		tolerant := TolerantSource{run.Source, r, modulo(run.Position-run.Offset+start, r.Size)}
		if tolerantOf[tolerant] == nil {
			tolerantOf[tolerant] = tolerant.simplified()
		}
		content[i].Source = tolerantOf[tolerant]
	}
	return content
}

// simplified leaves the rule out if it adds nothing, so that rules do not pile up as bytes go round a loop.
func (l TolerantSource) simplified() data.Source {
	if slices.Contains(Layers(l.Source), TolerantSource{nil, l.Rule, l.Phase}) || !l.hasPadding() && l.neverChanges() {
		return l.Source
	}
	return l
}

// Layers lists the rules and phases that have been applied to a source, the earliest first.
func Layers(source data.Source) []TolerantSource {
	tolerant, ok := source.(TolerantSource)
	if !ok {
		return nil
	}
	return append(Layers(tolerant.Source), TolerantSource{nil, tolerant.Rule, tolerant.Phase})
}

// Strict is the source before any rule was applied to it.
func Strict(source data.Source) data.Source {
	if tolerant, ok := source.(TolerantSource); ok {
		return Strict(tolerant.Source)
	}
	return source
}

// neverChanges reports whether the source is sure to hold no number that may change.
func (l TolerantSource) neverChanges() bool {
	switch source := Strict(l.Source).(type) {
	case data.Pattern:
		return l.Lane <= 4 && l.Phase%l.Lane == 0 && source.SpecialValueMask&data.SpecialValueMaskFor(l.Lane) == data.SpecialValueMaskFor(l.Lane)
	case *data.Repeated:
		const longestScanned = 4096
		return source.Period() <= longestScanned && !l.mayChangeIn(l.Phase, source.Period()*l.Lane)
	}
	return false
}

// mayChangeIn reports whether any number that lies in a stretch of the source, even in part, may change.
func (l TolerantSource) mayChangeIn(position, length int64) bool {
	end := position + length
	block := make([]byte, data.BlockSize)
	for position -= modulo(position-l.Phase, l.Lane); position < end; position += data.BlockSize {
		l.fillFrom(block, position)
		for at := int64(0); at < data.BlockSize && position+at < end; at += l.Lane {
			if l.mayChange(numberOf(block[at : at+l.Lane])) {
				return true
			}
		}
	}
	return false
}

// fillFrom is Fill for a position that may lie a little before the source's start.
func (l TolerantSource) fillFrom(to []byte, position int64) {
	before := max(-position, 0)
	clear(to[:before])
	l.Fill(to[before:], position+before)
}

// Equal implements data.Source.
func (l TolerantSource) Equal(got []byte, position int64) bool {
	if l.Source.Equal(got, position) {
		return true
	}
	scratch := make([]byte, min(len(got), data.BlockSize))
	for len(got) > 0 {
		// Blocks end between numbers, so that each is judged whole.
		size := min(int64(len(got)), data.BlockSize-modulo(position-l.Phase, l.Lane))
		want := scratch[:size]
		l.Fill(want, position)
		l.AcceptAllowed(want, got[:size], position)
		if !bytes.Equal(want, got[:size]) {
			return false
		}
		got = got[size:]
		position += size
	}
	return true
}

// AcceptAllowed implements data.Tolerant.
func (l TolerantSource) AcceptAllowed(want, got []byte, position int64) {
	if inner, ok := l.Source.(data.Tolerant); ok {
		inner.AcceptAllowed(want, got, position)
	}
	if l.hasPadding() {
		first := modulo(position-l.Phase, l.Size)
		for i := range want {
			want[i] ^= (want[i] ^ got[i]) & l.Padding[(first+int64(i))%l.Size]
		}
	}
	if l.Leeway != 0 {
		l.acceptNumbers(want, got, position)
	}
}

func (l TolerantSource) acceptNumbers(want, got []byte, position int64) {
	number := make([]byte, l.Lane)
	for start := -modulo(position-l.Phase, l.Lane); start < int64(len(got)); start += l.Lane {
		from := max(start, 0)
		to := min(start+l.Lane, int64(len(got)))
		if bytes.Equal(want[from:to], got[from:to]) {
			continue
		}
		l.fillFrom(number, position+start)
		if l.allowsPart(number, got[from:to], from-start) {
			copy(want[from:to], got[from:to])
		}
	}
}
