package shadow

// Span is Slices slices of Rows rows of Width bytes, from Offset on. Rows start
// Pitch apart and slices SlicePitch apart, and none runs into the next.
type Span struct{ Offset, Width, Rows, Pitch, Slices, SlicePitch int64 }

// Stretch is a span of one row.
func Stretch(offset, size int64) Span { return Span{offset, size, 1, size, 1, size} }

// Lines counts the rows of all slices.
func (s Span) Lines() int64 { return s.Rows * s.Slices }

// Line is the offset of the i-th row, counted over all slices.
func (s Span) Line(i int64) int64 { return s.Offset + i/s.Rows*s.SlicePitch + i%s.Rows*s.Pitch }

// Size is the number of bytes in the span.
func (s Span) Size() int64 { return s.Width * s.Lines() }

// End is the offset just past the span's last byte.
func (s Span) End() int64 { return s.Line(s.Lines()-1) + s.Width }

// At is the offset of the span's index-th byte.
func (s Span) At(index int64) int64 { return s.Line(index/s.Width) + index%s.Width }

// Index is the inverse of At, for an offset inside the span.
func (s Span) Index(offset int64) (index int64, inside bool) {
	s = s.Joined()
	var z int64
	inSlice := offset - s.Offset
	if s.Slices > 1 {
		z = inSlice / s.SlicePitch
		inSlice %= s.SlicePitch
	}
	y := inSlice / s.Pitch
	x := inSlice % s.Pitch
	return (z*s.Rows+y)*s.Width + x, offset >= s.Offset && z < s.Slices && y < s.Rows && x < s.Width
}

// Joined is the same bytes in as few lines as they allow.
func (s Span) Joined() Span {
	if s.Rows == 1 || s.Width == s.Pitch {
		s = Span{s.Offset, s.Width * s.Rows, s.Slices, s.SlicePitch, 1, s.Slices * s.SlicePitch}
	}
	if s.Slices == 1 && (s.Rows == 1 || s.Width == s.Pitch) {
		return Stretch(s.Offset, s.Size())
	}
	return s
}

// Overlaps reports whether two spans share a byte.
func (s Span) Overlaps(other Span) bool {
	if s.End() <= other.Offset || other.End() <= s.Offset {
		return false
	}
	s = s.Joined()
	other = other.Joined()
	var i, j int64
	for i < s.Lines() && j < other.Lines() {
		switch {
		case s.Line(i)+s.Width <= other.Line(j):
			i++
		case other.Line(j)+other.Width <= s.Line(i):
			j++
		default:
			return true
		}
	}
	return false
}

// Contains reports whether every byte of other is in the span.
func (s Span) Contains(other Span) bool {
	other = other.Joined()
	for i := range other.Lines() {
		first, starts := s.Index(other.Line(i))
		last, ends := s.Index(other.Line(i) + other.Width - 1)
		if !starts || !ends || last-first != other.Width-1 {
			return false
		}
	}
	return true
}
