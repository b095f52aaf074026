package check

import (
	"bytes"
	"hash/crc32"
	"slices"
)

// Comparison checks data that arrives in pieces, in order.
type Comparison struct {
	want Want
	Errors
	// Quick is set if it is enough to know that something is wrong. Errors is then not filled in.
	Quick bool
	// Unsteady is set if bytes were wrong at one look and right at the next.
	Unsteady bool
	// AsModelled stays set while everything that was not wanted is what the shadow holds.
	AsModelled bool
	CRC32      uint32
	Distance   Distance
	scratch    []byte
}

// New starts a comparison of data with the given layout.
func New(want Want, layout Layout) *Comparison {
	return &Comparison{want: want, Errors: Errors{Layout: layout}, AsModelled: want.Modelled != nil}
}

// Passed reports whether everything added was right.
func (c *Comparison) Passed() bool {
	return c.Wrong == 0 && !c.Unsteady && (c.want.Content != nil || c.CRC32 == c.want.CRC32)
}

// Add checks whole elements that start at the given offset.
func (c *Comparison) Add(got []byte, offset int64) {
	switch {
	case c.want.Content == nil:
		c.CRC32 = crc32.Update(c.CRC32, crc32.IEEETable, got)
		c.AsModelled = c.AsModelled && c.want.Modelled.Equal(got, offset)
	case c.want.Content.Equal(got, offset):
	case c.Quick && c.want.Exact():
		c.Wrong++
	default:
		c.lookAgain(got, offset)
	}
}

// lookAgain finds the wrong elements. It works on a copy, since a faulty driver may still be writing.
func (c *Comparison) lookAgain(got []byte, offset int64) {
	chunkSize := (64 << 10) / int(c.Unit) * int(c.Unit)
	if c.scratch == nil {
		c.scratch = make([]byte, 2*chunkSize)
	}
	differed := false
	for chunk := range slices.Chunk(got, chunkSize) {
		wanted := c.scratch[:len(chunk)]
		seen := c.scratch[chunkSize:][:len(chunk)]
		copy(seen, chunk)
		c.want.Content.Fill(wanted, offset)
		c.want.Content.AcceptAllowed(wanted, seen, offset)
		if !bytes.Equal(wanted, seen) {
			differed = true
			c.countWrong(wanted, seen, offset)
		}
		offset += int64(len(chunk))
	}
	c.Unsteady = c.Unsteady || !differed
}

func (c *Comparison) countWrong(wanted, seen []byte, offset int64) {
	c.AsModelled = c.AsModelled && c.want.Modelled.Equal(seen, offset)
	for at := int64(0); at < int64(len(seen)); at += c.Unit {
		if end := c.wrongUntil(at, wanted, seen); end > at {
			c.note(offset, at, end, wanted, seen)
			if c.want.MeasuresDistance {
				c.Distance.add(c.want.Type, wanted[at:min(end, int64(len(seen)))], seen[at:min(end, int64(len(seen)))])
			}
			at = end
		}
	}
}

// wrongUntil finds the first element from at on that is right, or the end.
func (c *Comparison) wrongUntil(at int64, wanted, seen []byte) int64 {
	n := int64(len(seen))
	exact := c.want.Exact()
	for ; at < n; at += c.Unit {
		if exact && wanted[at] != seen[at] {
			continue
		}
		if end := min(at+c.Unit, n); bytes.Equal(wanted[at:end], seen[at:end]) || c.want.tolerates(wanted[at:end], seen[at:end]) {
			return at
		}
	}
	return n
}
