package lower

import (
	"math"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

func (s *Step) readTolerance(w *check.Want, v plan.Value, at command.Place) {
	w.ULP = uint64(s.Int(v.Field("ulp"), 0, 0, math.MaxInt64))
	w.Abs = s.bound(v, "abs")
	w.Rel = s.bound(v, "rel")
	has := func(key string) bool { return !v.Field(key).IsNull() }
	tolerant := has("ulp") || has("abs") || has("rel")
	switch {
	case s.failed:
	case has("ulp") && w.Type.Class != data.Float:
		s.Refuse(v, "ulp is for floats, and this is %s; give type: float, or use abs", w.Type.Name)
	case tolerant && !has("type") && !at.Object.HasPixels():
		s.Refuse(v, "abs and rel need to know what numbers the bytes are; give a type, such as type: float")
	case tolerant && at.Object.HasPixels() && at.Object.Format.IsPacked():
		s.Refuse(v, "the channels of %s are packed into one number, so no tolerance applies to them", at.Object.Format)
	case (tolerant || w.Type.Lanes == 3) && at.Span().Width%w.Type.Size() != 0:
		s.Refuse(v, "rows of %d bytes are not a whole number of %s", at.Span().Width, w.Type.Name)
	}
}

// bound reads abs or rel.
func (s *Step) bound(want plan.Value, key string) float64 {
	v := want.Field(key)
	if v.IsNull() {
		return 0
	}
	bound := s.float(v)
	if !(bound >= 0) || math.IsInf(bound, 0) {
		s.Refuse(v, "%s must be finite, and not negative", key)
	}
	return bound
}
