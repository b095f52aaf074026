package generate

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// WithInvalidCalls puts beside a few steps a copy with one wrong argument. The checker says which errors that must give,
// and a copy for which it cannot is left out. A refused call changes nothing, so the plan's own checks still hold.
func (g *Generator) WithInvalidCalls(valid edit.Plan, number int) edit.Plan {
	const tries, most = 10, 3
	b := &builder{Generator: g, Rand: g.random(-number), plan: valid}
	originals := slices.DeleteFunc(valid.All(), func(s edit.Step) bool {
		return s.Section == edit.Teardown || spoilers[s.Verb.Name] == nil || s.Has(syntax.Expect)
	})
	var copies []int
	for range min(tries, 2*len(originals)) {
		copies = append(copies, b.addSpoiled(pick(b, originals...)))
	}
	breaches := b.plan.Breaches()
	kept := 0
	for _, id := range copies {
		s, _ := b.plan.Find(id)
		if breach, isCertain := breaches[id]; isCertain && kept < most {
			kept++
			b.plan = b.plan.Replace(id, s.Change(func(edit.Node) edit.Node { return expecting(breach.Errors...) }, syntax.Expect))
		} else {
			b.plan = b.plan.Drop(id)
		}
	}
	if b.chance(10) {
		b.addBeyondDevice()
	}
	if wrong, mendable := b.plan.WrongSteps(b.plan); !mendable || len(wrong) > 0 {
		return valid
	}
	return b.plan
}

func expecting(errors ...string) edit.Node {
	if len(errors) == 1 {
		return edit.Map("error", edit.Text(errors[0]))
	}
	return edit.Map("error", edit.Texts(errors...))
}

// addSpoiled returns the ID of the copy. That follows its original, which would otherwise overwrite any damage.
func (b *builder) addSpoiled(original edit.Step) int {
	wrong := b.plan.NewStep(original.Section, edit.Map("expect", expecting("INVALID_VALUE"))) // until the checker has been asked
	fields := original.Filter(func(f edit.Field) bool {
		return !f.Is(syntax.Want) && (!f.IsModifier || !f.Is(syntax.Makes, syntax.Count))
	}).Fields
	wrong.Verb = original.Verb
	wrong.Fields = append(fields, wrong.Fields...)
	wrong = wrong.Change(func(edit.Node) edit.Node { return b.plan.NewName("refused") }, syntax.Makes)
	wrong = pick(b, spoilers[original.Verb.Name]...)(b, wrong)
	// After these, the copy would be wrong in a second way.
	if original.Verb.Name == "map" || wrong.Verb.Name == "set-event" && !wrong.Arg("status").IsNull() {
		b.plan = b.plan.Replace(original.ID, wrong, original)
	} else {
		b.plan = b.plan.Replace(original.ID, original, wrong)
	}
	return wrong.ID
}

// A spoiler changes one argument. The result need not be invalid.
type spoiler func(*builder, edit.Step) edit.Step

var placeSpoilers = []spoiler{(*builder).moveOut, (*builder).enlarge, (*builder).empty, (*builder).swapObject, (*builder).swapObject}

var transferSpoilers = append([]spoiler{(*builder).changePitch}, placeSpoilers...)

var creationSpoilers = []spoiler{(*builder).empty, (*builder).addFlag, (*builder).addFlag, (*builder).dropFlag, (*builder).swapObject}

var spoilers = map[string][]spoiler{
	"write":         transferSpoilers,
	"read":          transferSpoilers,
	"copy":          append([]spoiler{(*builder).copyOntoItself, (*builder).copyToOtherFormat}, transferSpoilers...),
	"fill":          append([]spoiler{(*builder).changeFillValue, (*builder).changeFillValue}, placeSpoilers...),
	"map":           placeSpoilers,
	"map-read":      placeSpoilers,
	"map-write":     placeSpoilers,
	"create-buffer": append([]spoiler{(*builder).enlarge, (*builder).moveOut, (*builder).viewWithFlag, (*builder).viewWithFlag}, creationSpoilers...),
	"create-image":  creationSpoilers,
	"migrate":       {setting("flags", "0x100000")},
	"callback":      {setting("status", "QUEUED")},
	"query":         {setting("name", "IMAGE_WIDTH", "IMAGE_FORMAT", "IMAGE_ROW_PITCH")},
	"set-event":     {func(_ *builder, twice edit.Step) edit.Step { return twice }, (*builder).setToStatus, (*builder).askForTimes},
}

func setting(arg string, values ...string) spoiler {
	return func(b *builder, s edit.Step) edit.Step { return s.WithArg(arg, edit.Text(pick(b, values...))) }
}

// changeNumber changes one number in the step's fields with these roles.
func (b *builder) changeNumber(s edit.Step, change func(int64) int64, roles ...syntax.Role) edit.Step {
	var fields []int
	for at, field := range s.Fields {
		if field.Is(roles...) {
			fields = append(fields, at)
		}
	}
	if fields == nil {
		return s
	}
	at := pick(b, fields...)
	value := s.Fields[at].Value
	item := b.IntN(len(value.Each()))
	n, _ := value.Each()[item].Int() // anything else counts as 0, and the checker judges the result
	return s.WithField(at, value.WithItem(item, edit.Int(change(n))))
}

// spelledOut gives a step the start and the extent that it has left to their defaults.
func (b *builder) spelledOut(s edit.Step) edit.Step {
	names := s.Values(syntax.Reads, syntax.Writes, syntax.Uses)
	if len(names) == 0 {
		return s
	}
	object, _ := b.plan.Maker(pick(b, names...))
	start := syntax.Offset
	extent := syntax.Size
	zeros := edit.Int(0)
	whole := object.Get(syntax.Size)
	if object.Has(syntax.Shape) {
		start = syntax.Origin
		extent = syntax.Region
		whole = object.Get(syntax.Shape)
		zeros = edit.List(slices.Repeat([]edit.Node{zeros}, len(whole.Each()))...)
	}
	if !s.Has(syntax.Offset) && !s.Has(syntax.Origin) {
		s = s.With(start, zeros)
	}
	if !s.Has(syntax.Size) && !s.Has(syntax.Region) {
		s = s.With(extent, whole)
	}
	return s
}

// moveOut moves a place by a little, or by so much that a narrow integer wraps round to where it was.
func (b *builder) moveOut(s edit.Step) edit.Step {
	by := pick(b, 1, 1, 1, b.length(5000), 1<<16, 1<<30, 1<<32)
	return b.changeNumber(b.spelledOut(s), func(n int64) int64 { return n + by }, syntax.Origin, syntax.Offset)
}

func (b *builder) enlarge(s edit.Step) edit.Step {
	return b.changeNumber(b.spelledOut(s), func(n int64) int64 { return n + pick(b, 1, 1, min(n, 64), b.length(64)) }, syntax.Region, syntax.Size)
}

func (b *builder) empty(s edit.Step) edit.Step {
	return b.changeNumber(b.spelledOut(s), func(int64) int64 { return 0 }, syntax.Region, syntax.Size, syntax.Shape)
}

func (b *builder) changePitch(s edit.Step) edit.Step {
	return b.changeNumber(s, func(n int64) int64 { return max(pick(b, n-1, n+1, n/2), 1) }, syntax.Pitch, syntax.StagingPitch)
}

// swapObject gives the step another object of the same kind, which may be smaller, or have other flags.
func (b *builder) swapObject(s edit.Step) edit.Step {
	roles := slices.DeleteFunc([]syntax.Role{syntax.Reads, syntax.Writes, syntax.Uses, syntax.Parent}, func(role syntax.Role) bool { return !s.Has(role) })
	if len(roles) == 0 {
		return s
	}
	role := pick(b, roles...)
	old, _ := b.plan.Maker(s.Get(role).Text)
	other := b.madeBy(func(maker edit.Step) bool { return maker.Verb == old.Verb && maker.ID != old.ID })
	return b.spelledOut(s).With(role, other)
}

// madeBy picks a name that a valid step makes. It is null if none suits.
func (b *builder) madeBy(suits func(edit.Step) bool) edit.Node {
	makers := slices.DeleteFunc(b.plan.All(), func(s edit.Step) bool { return !suits(s) || s.Has(syntax.Expect) })
	if len(makers) == 0 {
		return edit.Node{}
	}
	return pick(b, makers...).Made().Value
}

// copyToOtherFormat copies one pixel from the step's image.
func (b *builder) copyToOtherFormat(s edit.Step) edit.Step {
	from, _ := b.plan.Maker(s.Get(syntax.Reads).Text)
	to := b.madeBy(func(maker edit.Step) bool {
		return maker.Has(syntax.Format) && !maker.Get(syntax.Format).Equal(from.Get(syntax.Format))
	})
	if !from.Has(syntax.Format) || to.IsNull() {
		return b.swapObject(s)
	}
	return b.restated(s, edit.Map("copy", edit.Map("from", from.Made().Value).With("to", to).With("region", edit.Ints(1, 1, 1))))
}

// viewWithFlag makes a sub-buffer in place of a buffer, with a flag that its parent may rule out.
func (b *builder) viewWithFlag(s edit.Step) edit.Step {
	parent := b.madeBy(func(maker edit.Step) bool { return maker.Verb == s.Verb && maker.Has(syntax.Flags) })
	if parent.IsNull() {
		return b.addFlag(s)
	}
	flags := flagList(kernelAccess | device.HostReadOnly | device.HostWriteOnly).Each()
	return b.restated(s, edit.Map("create-buffer", edit.Map("name", s.Made().Value).With("of", parent).With("flags", pick(b, flags...))))
}

func (b *builder) copyOntoItself(s edit.Step) edit.Step {
	return s.With(syntax.Writes, s.Get(syntax.Reads))
}

func (b *builder) changeFillValue(s edit.Step) edit.Step {
	return s.With(syntax.Data, b.hex(pick[int64](b, 2, 3, 4, 6, 16, 48, 128, 256)))
}

func (b *builder) addFlag(s edit.Step) edit.Step {
	flags := flagList(kernelAccess | hostAccess | hostPointer | device.AllocHostPtr).Each()
	return s.With(syntax.Flags, edit.List(append(slices.Clone(s.Get(syntax.Flags).Each()), pick(b, flags...))...))
}

func (b *builder) dropFlag(s edit.Step) edit.Step {
	return s.Change(func(flags edit.Node) edit.Node {
		return edit.List(flags.Each()...).WithoutItem(b.IntN(len(flags.Each())))
	}, syntax.Flags)
}

// restated gives a step another verb and other arguments.
func (b *builder) restated(s edit.Step, written edit.Node) edit.Step {
	other := b.plan.NewStep(s.Section, written.With("expect", s.Get(syntax.Expect)))
	other.ID = s.ID
	return other
}

func (b *builder) setToStatus(s edit.Step) edit.Step {
	return b.restated(s, edit.Map("set-event", edit.Map("name", s.Get(syntax.Uses)).With("status", edit.Int(b.between(1, 4)))))
}

func (b *builder) askForTimes(s edit.Step) edit.Step {
	return b.restated(s, edit.Map("timestamps", edit.List(s.Get(syntax.Uses))))
}
