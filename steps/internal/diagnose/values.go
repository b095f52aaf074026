package diagnose

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/check"
)

// valueTheories are those that need no search: each byte went wrong where it lies.
func (q *evidence) valueTheories(poisoned bool) []theory {
	theories := q.neverWritten()
	opposite := "every bit is inverted"
	if poisoned {
		opposite = "never written: the read left the host's memory as it was"
	}
	theories = append(theories,
		q.predicting(opposite, func(_ check.Sample, into []byte) bool {
			for i := range into {
				into[i] = ^into[i]
			}
			return true
		}),
		q.oneBit(),
		q.predicting("zeros", func(_ check.Sample, into []byte) bool {
			clear(into)
			return true
		}),
	)
	theories = append(theories, q.channelOrders()...)
	for _, size := range []int{2, 4, 8} {
		theories = append(theories, q.predicting(fmt.Sprintf("bytes reversed within each %d-bit word", 8*size),
			func(s check.Sample, into []byte) bool {
				for word := range slices.Chunk(into, size) {
					slices.Reverse(word)
				}
				return s.Offset%int64(size) == 0 && len(into)%size == 0
			}))
	}
	return theories
}

// neverWritten has a theory for each source that the last write should have replaced.
func (q *evidence) neverWritten() (theories []theory) {
	for _, sample := range q.Samples {
		index, inside := q.offsetInLastWrite(sample.Element)
		if !inside {
			continue
		}
		for old := range q.Before.Within(index, 1) {
			text := "never written: still holds " + q.describeSource(old.Source, "put there")
			if old.Source == nil || slices.ContainsFunc(theories, func(t theory) bool { return t.text == text }) {
				continue
			}
			theories = append(theories, q.predicting(text, func(s check.Sample, into []byte) bool {
				for i := range into {
					if index, inside := q.offsetInLastWrite(s.Offset + int64(i)); inside {
						for run := range q.Before.Within(index, 1) {
							if run.Source == old.Source {
								run.Source.Fill(into[i:i+1], run.Position)
							}
						}
					}
				}
				return true
			}))
		}
	}
	return theories
}

// flipped is the one bit in which a sample's wrong element differs, and what it became.
func (q *evidence) flipped(s check.Sample) (bit int64, to byte, single bool) {
	flips := 0
	start := s.Element - s.Offset
	for i := start; i < min(start+q.Unit, int64(len(s.Got))); i++ {
		if d := s.Got[i] ^ s.Want[i]; d != 0 {
			flips += bits.OnesCount8(d)
			bit = 8*(i-start) + int64(bits.TrailingZeros8(d))
			to = min(s.Got[i]&d, 1)
		}
	}
	return bit, to, flips == 1
}

// oneBit proposes that a single bit of each element is wrong.
func (q *evidence) oneBit() theory {
	bit, to, _ := q.flipped(q.Samples[0])
	which := fmt.Sprintf("bit %d", bit)
	for _, field := range q.format.Fields() {
		if q.Check.At.Object.HasPixels() && q.Unit == q.format.Size && bit >= field.Shift && bit < field.Shift+field.Bits {
			which = fmt.Sprintf("bit %d of channel %c", bit-field.Shift, field.Name)
		}
	}
	sameBit := true
	sameValue := true
	for _, s := range q.Samples {
		b, t, _ := q.flipped(s)
		sameBit = sameBit && b == bit
		sameValue = sameValue && t == to
	}
	text := "one bit is flipped in each, not always the same"
	if sameBit && sameValue {
		text = fmt.Sprintf("one bit: %s is %d, not %d", which, to, 1-to)
	} else if sameBit {
		text = fmt.Sprintf("one bit: %s is flipped", which)
	}
	return theory{text: text, fact: true, explains: func(s check.Sample) bool {
		_, _, single := q.flipped(s)
		return single
	}}
}

// channelOrders has a theory for each other order of the channels, exchanges of two first.
func (q *evidence) channelOrders() (theories []theory) {
	names := q.format.Channels()
	size := int(q.format.ChannelSize())
	pixel := int(q.format.Size)
	if len(names)*size != pixel {
		return nil
	}
	var exchanges []theory
	for _, order := range permutations(names)[1:] {
		var moved []string
		for i := range order {
			if order[i] != names[i] {
				moved = append(moved, names[i:i+1])
			}
		}
		t := q.predicting("channels arrive in the order "+order, func(s check.Sample, into []byte) bool {
			if _, position := q.wanted(s.Offset); position%int64(pixel) != 0 || len(into)%pixel != 0 {
				return false
			}
			for at := 0; at < len(into); at += size {
				start := at - at%pixel
				copy(into[at:at+size], s.Want[start+size*strings.IndexByte(names, order[(at-start)/size]):])
			}
			return true
		})
		if len(moved) == 2 {
			t.text = fmt.Sprintf("channels %s and %s exchanged", moved[0], moved[1])
			exchanges = append(exchanges, t)
		} else {
			theories = append(theories, t)
		}
	}
	return append(exchanges, theories...)
}

// permutations starts with letters itself.
func permutations(letters string) []string {
	if len(letters) <= 1 {
		return []string{letters}
	}
	var all []string
	for i := range letters {
		for _, rest := range permutations(letters[:i] + letters[i+1:]) {
			all = append(all, letters[i:i+1]+rest)
		}
	}
	return all
}
