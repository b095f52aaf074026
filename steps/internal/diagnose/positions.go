package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// positionTheories trace a few samples to where in a pattern their bytes come
// from, and propose that the others went the same way.
func (q *evidence) positionTheories(samples []check.Sample) (theories []theory) {
	const traced = 6
	var vague []theory
	writes := q.patternWrites()
	for i := range min(traced, len(samples)) {
		s := samples[i*(len(samples)-1)/max(min(traced, len(samples))-1, 1)]
		source, position := q.wanted(s.Offset)
		for _, made := range writes {
			pattern := made.Source.(data.Pattern)
			for _, found := range pattern.Find(s.Got, made.At.Size()) {
				if pattern != source {
					text := "holds " + q.describeSource(pattern, "wrote")
					theories = append(theories, q.moved(text, pattern, func(p int64) int64 { return p + found - position }))
					vague = append(vague, q.anywhereIn(text, made, anyPosition))
					continue
				}
				theories = append(theories, q.shifted(pattern, found-position))
				theories = append(theories, q.pitches(pattern, position, found)...)
				theories = append(theories, q.rowOrders(made, position, found)...)
				vague = append(vague, q.misplaced(made, position, found)...)
			}
		}
	}
	return append(theories, vague...)
}

// patternWrites are the events that brought in the most recent patterns, and the earliest.
func (q *evidence) patternWrites() []*command.Event {
	const most = 64
	writes := slices.DeleteFunc(slices.Clone(q.History), func(e *command.Event) bool {
		_, isPattern := e.Source.(data.Pattern)
		return !isPattern
	})
	if len(writes) > 2*most {
		writes = slices.Delete(writes, most, len(writes)-most)
	}
	return writes
}

// moved proposes that the byte wanted from position p is the pattern's at to(p).
func (q *evidence) moved(text string, pattern data.Pattern, to func(p int64) int64) theory {
	return q.predicting(text, func(s check.Sample, into []byte) bool {
		_, position := q.wanted(s.Offset)
		for i := range into {
			if from := to(position + int64(i)); from >= 0 {
				pattern.Fill(into[i:i+1], from)
			}
		}
		return true
	})
}

// shifted proposes that every byte comes from delta bytes further on.
func (q *evidence) shifted(pattern data.Pattern, delta int64) theory {
	text := fmt.Sprintf("holds the source shifted by %d bytes", -delta)
	if pixel := q.format.Size; pixel != 0 && delta%pixel == 0 {
		rows := int64(math.Round(float64(delta) / float64(q.rowBytes)))
		text = fmt.Sprintf("holds the source shifted by (%d, %d)", -(delta-rows*q.rowBytes)/pixel, -rows)
	}
	return q.moved(text, pattern, func(p int64) int64 { return p + delta })
}

// pitches proposes that rows were taken, or laid down, at the wrong distance.
func (q *evidence) pitches(pattern data.Pattern, position, found int64) (theories []theory) {
	right := q.rowBytes
	if right == 0 {
		return nil
	}
	// Within one row, a wrong pitch cannot be told from a shift or an exchange of rows.
	if slices.MaxFunc(q.Samples, byElement).Element/right-q.Samples[0].Element/right < 2 {
		return nil
	}
	text := func(pitch int64) string { return fmt.Sprintf("rows advance by %d bytes, not %d", pitch, right) }
	if pitch, exact := pitchOf(position/right, found-position%right); exact {
		theories = append(theories, q.moved(text(pitch), pattern, func(p int64) int64 { return p/right*pitch + p%right }))
	}
	if pitch, exact := pitchOf(found/right, position-found%right); exact {
		theories = append(theories, q.moved(text(pitch), pattern, func(p int64) int64 {
			// The last row is not overwritten by a next one.
			y := min(p/pitch, (q.Content.Size()-1)/right)
			return y*right + p - y*pitch
		}))
	}
	return theories
}

// pitchOf is the pitch at which a row would start at the given offset.
func pitchOf(row, start int64) (pitch int64, exact bool) {
	return start / max(row, 1), row > 0 && start > 0 && start%row == 0
}

func anyPosition(check.Sample, int64) bool { return true }

func byElement(a, b check.Sample) int { return cmp.Compare(a.Element, b.Element) }

// rowOrders proposes that two rows were exchanged, or all of them reversed.
func (q *evidence) rowOrders(made *command.Event, position, found int64) (theories []theory) {
	row := q.rowBytes
	if row == 0 || (found-position)%row != 0 {
		return nil
	}
	pattern := made.Source.(data.Pattern)
	a := min(position, found) / row
	b := max(position, found) / row
	mirrored := func(p int64) int64 { return (a+b-p/row)*row + p%row }
	if a+b == (made.At.Size()-1)/row {
		theories = append(theories, q.moved("rows are upside down", pattern, mirrored))
	}
	// One row in the place of another is half of an exchange, and no more.
	inOtherRow := func(s check.Sample) bool {
		_, p := q.wanted(s.Element)
		return p/row == found/row
	}
	if !slices.ContainsFunc(q.Samples, inOtherRow) {
		return theories
	}
	exchanged := q.moved(fmt.Sprintf("rows %d and %d of the source exchanged", a, b), pattern, func(p int64) int64 {
		if p/row != a && p/row != b {
			return p
		}
		return mirrored(p)
	})
	return slices.Insert(theories, 0, exchanged)
}

// misplaced proposes only that the bytes are the right source's, from the wrong rows or from anywhere.
func (q *evidence) misplaced(made *command.Event, position, found int64) (theories []theory) {
	if row := q.rowBytes; row != 0 && (found-position)%row == 0 {
		text := fmt.Sprintf("rows out of order: row %d of the source is where row %d belongs, for one", found/row, position/row)
		theories = append(theories, q.anywhereIn(text, made, func(s check.Sample, found int64) bool {
			_, position := q.wanted(s.Offset)
			return (found-position)%row == 0
		}))
	}
	return append(theories, q.anywhereIn("holds other parts of the source", made, anyPosition))
}

// anywhereIn proposes that each sample is somewhere in a pattern that fits.
// Short samples are left out, since four bytes are in a long pattern by chance.
func (q *evidence) anywhereIn(text string, made *command.Event, fits func(s check.Sample, found int64) bool) theory {
	const longestForOneWord = 1 << 20
	return theory{text: text, explains: func(s check.Sample) bool {
		if len(s.Got) < 8 && made.At.Size() > longestForOneWord {
			return false
		}
		return slices.ContainsFunc(made.Source.(data.Pattern).Find(s.Got, made.At.Size()), func(found int64) bool { return fits(s, found) })
	}}
}
