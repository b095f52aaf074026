package vary

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// change is a plan with one value changed, and how much more room that may take.
type change struct {
	plan  edit.Plan
	value Value
	// more is how far a number has grown, and times by what factor, rounded up.
	more, times int64
}

func (v Value) set(p edit.Plan, to edit.Node) edit.Plan {
	s, found := p.Find(v.step)
	if !found {
		return p
	}
	if !v.field.IsModifier {
		return p.Replace(s.ID, s.WithArg(v.field.Name, to))
	}
	s = s.Without(v.field.Role)
	v.field.Value = to
	s.Fields = append(s.Fields, v.field)
	return p.Replace(s.ID, s)
}

func growth(from, to int64) int64 { return max((to+max(from, 1)-1)/max(from, 1), 1) }

// withNumber gives the plans in which the value is n, the least changed first.
func (v Value) withNumber(p edit.Plan, n int64) []edit.Plan {
	old := v.number()
	c := change{plan: v.set(p, v.field.Value.WithItem(v.axis, edit.Int(n))), value: v, more: max(n-old, 0), times: growth(old, n)}
	if v.field.Is(syntax.Origin) {
		c.times = 1 + n
	}
	plans := c.fitted()
	if v.field.Is(syntax.Shape, syntax.Size) {
		// An extent that was equal to it, such as a region of the whole image, follows it.
		c.plan = c.plan.Edit(func(s edit.Step) edit.Step {
			return s.Change(onAxis(v.axis, func(other int64) int64 { return follow(other, old, n) }), extentRoles[v.field.Role]...)
		})
		plans = append(plans, c.fitted()...)
	}
	return plans
}

var extentRoles = map[syntax.Role][]syntax.Role{syntax.Shape: {syntax.Shape, syntax.Region}, syntax.Size: {syntax.Size}}

func follow(other, old, n int64) int64 {
	if other == old {
		return n
	}
	return other
}

// onAxis changes one number of a list. A plain number has only the axis 0.
func onAxis(axis int, change func(int64) int64) func(edit.Node) edit.Node {
	return func(numbers edit.Node) edit.Node {
		if axis >= len(numbers.Each()) {
			return numbers
		}
		n, isNumber := numbers.Each()[axis].Int()
		if !isNumber {
			return numbers
		}
		return numbers.WithItem(axis, edit.Int(change(n)))
	}
}

// withWord gives the plans in which the value is a word, the least changed first.
func (v Value) withWord(p edit.Plan, word string) []edit.Plan {
	switch {
	case v.field.Is(syntax.Flags) && word == noFlags:
		return []edit.Plan{v.set(p, edit.Node{})}
	case v.field.Is(syntax.Flags):
		return []edit.Plan{v.set(p, edit.Texts(strings.Split(word, "|")...))}
	case !v.field.Is(syntax.Format):
		return []edit.Plan{v.set(p, edit.Text(word))}
	}
	// All images of a format change together, since copies need that.
	p = p.Edit(func(s edit.Step) edit.Step {
		if s.Get(syntax.Format).Equal(v.field.Value) {
			return s.With(syntax.Format, edit.Text(word))
		}
		return s
	})
	times := growth(edit.FormatOf(v.field.Value).PixelSize(), edit.FormatOf(edit.Text(word)).PixelSize())
	return change{plan: p, value: v, times: times}.fitted()
}

// fitted gives the plan as it is, and then with ever more of the rest made to fit the change.
func (c change) fitted() []edit.Plan {
	plans := []edit.Plan{c.plan}
	if c.more > 0 || c.times > 1 {
		roomier := c.withLargerObjects()
		plans = append(plans, roomier, c.withLargerPitches(roomier))
	}
	return plans
}

func (c change) withLargerObjects() edit.Plan {
	countsBytes := c.value.field.Is(syntax.Size, syntax.Offset)
	return c.plan.Edit(func(s edit.Step) edit.Step {
		if s.Made().Kind == "" || s.Made().Kind == syntax.Mapping || s.ID == c.value.step && c.value.field.Is(syntax.Size, syntax.Shape) {
			return s
		}
		if countsBytes {
			return s.Change(onAxis(0, func(size int64) int64 { return size + c.more }), syntax.Size)
		}
		if c.value.field.Is(syntax.Shape, syntax.Origin, syntax.Region) {
			s = s.Change(onAxis(c.value.axis, func(extent int64) int64 { return extent + c.more }), syntax.Shape)
		}
		return s.Change(onAxis(0, func(size int64) int64 { return size * c.times }), syntax.Size)
	})
}

func (c change) withLargerPitches(p edit.Plan) edit.Plan {
	scale := func(pitch int64) int64 { return pitch * c.times }
	return p.Edit(func(s edit.Step) edit.Step {
		for at, field := range s.Fields {
			if !field.Is(syntax.Pitch, syntax.StagingPitch) {
				continue
			}
			for axis := range field.Value.Each() {
				if isVaried := s.ID == c.value.step && field.Name == c.value.field.Name && axis == c.value.axis; !isVaried {
					s = s.WithField(at, onAxis(axis, scale)(s.Fields[at].Value))
				}
			}
		}
		return s
	})
}

// firstValid returns the first of some plans in which every step of the original is still right.
func firstValid(plans []edit.Plan, original edit.Plan) (edit.Plan, bool) {
	tried := map[string]bool{}
	for _, p := range plans {
		text := p.Text()
		if tried[text] || isTooLarge(p, original) {
			continue
		}
		tried[text] = true
		if wrong, mendable := p.WrongSteps(alike(original, p)); mendable && len(wrong) == 0 {
			return p, true
		}
	}
	return original, false
}

// isTooLarge keeps a variant about as quick to run as its original.
func isTooLarge(p, original edit.Plan) bool {
	const always, mostTimes = 32 << 20, 4
	return memoryOf(p) > max(always, mostTimes*memoryOf(original))
}

func memoryOf(p edit.Plan) (bytes float64) {
	for _, s := range p.All() {
		if s.Made().Kind != "" && !s.Has(syntax.Parent) {
			bytes += float64(p.Room(s.Made().Value.Text))
		}
		// Host memory holds a pitch for each row.
		for _, pitch := range s.Values(syntax.Pitch, syntax.StagingPitch) {
			n, _ := edit.Text(pitch).Int()
			bytes += float64(n)
		}
	}
	return bytes
}

// alike gives the original a variant's flags wherever these differ only in where an object's memory comes from.
// That changes no byte, so a want and a kernel stay right. An error or a query's answer may depend on it.
func alike(original, variant edit.Plan) edit.Plan {
	asks := func(s edit.Step) bool { return s.Has(syntax.Expect) || s.Verb.Name == "query" && s.Has(syntax.Want) }
	if slices.ContainsFunc(original.All(), asks) {
		return original
	}
	others := func(s edit.Step) []string {
		return slices.DeleteFunc(s.Values(syntax.Flags), func(flag string) bool { return strings.HasSuffix(flag, "_HOST_PTR") })
	}
	changed := map[int]edit.Step{}
	for _, s := range variant.All() {
		changed[s.ID] = s
	}
	return original.Edit(func(s edit.Step) edit.Step {
		if now, found := changed[s.ID]; found && s.Made().Kind != "" && !s.Has(syntax.Backing) && slices.Equal(others(s), others(now)) {
			return s.WithArg("flags", now.Get(syntax.Flags))
		}
		return s
	})
}
