package diagnose

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// theory is one way in which samples may have gone wrong.
type theory struct {
	text string
	// explains reports whether the theory accounts for a sample.
	explains func(check.Sample) bool
	// fact is set where the text only describes the bytes, and so cannot be true by chance.
	fact bool
}

// evidence is what a failed check wanted and what it found. Theories are made from it.
type evidence struct {
	command.Expectation
	*check.Errors
	// format and rowBytes are those of the pixels, in the checked image or in the one they came from.
	format   pixel.Format
	rowBytes int64
}

// explain says what happened, if a few theories account for every sample, and otherwise nothing.
func explain(want command.Expectation, errors *check.Errors, poisoned bool) []string {
	const mostTheories = 3
	q := newEvidence(want, errors)
	known := q.valueTheories(poisoned)
	var texts []string
	left := slices.Clone(errors.Samples)
	for len(left) > 0 && len(texts) < mostTheories {
		best, explained := bestTheory(known, left)
		if explained < len(left) {
			best, explained = bestTheory(slices.Concat(known, q.positionTheories(left)), left)
		}
		if explained == 0 {
			break
		}
		texts = append(texts, best.text)
		left = slices.DeleteFunc(left, best.explains)
	}
	if len(left) > 0 {
		texts = nil
	}
	if q.outsideLastWrite() {
		texts = slices.Insert(texts, 0, "outside the region that "+stepName(q.LastWrite.Step)+" wrote")
	}
	return slices.Compact(texts)
}

func newEvidence(want command.Expectation, errors *check.Errors) *evidence {
	q := &evidence{Expectation: want, Errors: errors}
	source, _ := q.wanted(errors.Samples[0].Element)
	if at := want.Check.At; at.Object.HasPixels() {
		q.format = at.Object.Format
		q.rowBytes = at.Span().Width
		if rows, strided := want.Content.AsRows(at.Span()); strided && rows.Stride > 0 {
			q.rowBytes = rows.Stride
		}
	} else if made := q.firstWriteOf(source); made != nil && made.At.Object.HasPixels() {
		q.format = made.At.Object.Format
		q.rowBytes = made.At.Span().Width
	} else if made != nil && made.At.Region[1] > 1 {
		q.rowBytes = made.At.Region[0]
	}
	return q
}

// bestTheory picks the first theory that explains the most samples, on enough bytes to rule out chance.
func bestTheory(theories []theory, samples []check.Sample) (best theory, most int) {
	const leastWrongBytes = 3
	for _, t := range theories {
		n := 0
		wrongBytes := map[int64]bool{}
		for _, s := range samples {
			if !t.explains(s) {
				continue
			}
			n++
			for i := range s.Got {
				if s.Got[i] != s.Want[i] && len(wrongBytes) < leastWrongBytes {
					wrongBytes[s.Offset+int64(i)] = true
				}
			}
		}
		// A fact about only some of the samples is no more than a coincidence.
		if n > most && (len(wrongBytes) >= leastWrongBytes && !t.fact || t.fact && n == len(samples)) {
			best = t
			most = n
		}
	}
	return best, most
}

// predicting makes a theory of a function that says what a sample would then hold.
// Elements of the sample that are right count for nothing either way.
func (q *evidence) predicting(text string, predict func(s check.Sample, into []byte) bool) theory {
	return theory{text: text, explains: func(s check.Sample) bool {
		predicted := slices.Clone(s.Want)
		if !predict(s, predicted) {
			return false
		}
		for at := 0; at < len(predicted); at += int(q.Unit) {
			end := min(at+int(q.Unit), len(predicted))
			if got := s.Got[at:end]; !bytes.Equal(got, s.Want[at:end]) && !bytes.Equal(got, predicted[at:end]) {
				return false
			}
		}
		return true
	}}
}

// wanted is where the byte at offset should have come from.
func (q *evidence) wanted(offset int64) (data.Source, int64) {
	for run := range q.Content.Within(offset, 1) {
		return pixel.Strict(run.Source), run.Position
	}
	return nil, 0
}

// firstWriteOf is the event in which a source's data was first written, if the history still has it.
func (q *evidence) firstWriteOf(source data.Source) *command.Event {
	if at := slices.IndexFunc(q.History, func(e *command.Event) bool { return e.Source == pixel.Strict(source) }); at >= 0 && source != nil {
		return q.History[at]
	}
	return nil
}

// describeSource says whose data a source is, as in "what step 2 (write) of loop 1 wrote".
func (q *evidence) describeSource(source data.Source, verb string) string {
	made := q.firstWriteOf(source)
	switch {
	case made == nil:
		return "older data"
	case made.Kind == command.Scrambled:
		return fmt.Sprintf("what clplan %s just before %s", verb, stepName(made.Step))
	default:
		return fmt.Sprintf("what %s %s", stepName(made.Step), verb)
	}
}

// offsetInLastWrite turns an offset into the checked place into one into the object's last write.
func (q *evidence) offsetInLastWrite(offset int64) (int64, bool) {
	if q.LastWrite == nil {
		return 0, false
	}
	_, written := q.LastWrite.At.Stored()
	_, checked := q.Check.At.Stored()
	return written.Index(checked.At(offset))
}

// outsideLastWrite reports whether all the wrong bytes lie outside the last write, and should still hold the object's first data.
func (q *evidence) outsideLastWrite() bool {
	return q.LastWrite != nil && !slices.ContainsFunc(q.Samples, func(s check.Sample) bool {
		source, _ := q.wanted(s.Element)
		_, inside := q.offsetInLastWrite(s.Element)
		// Bytes of a later write than the object's first data are inside that write's region.
		made := q.firstWriteOf(source)
		return inside || made == nil || !strings.HasPrefix(made.Step.Verb, "create-")
	})
}
