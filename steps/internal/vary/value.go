// Package vary changes the values and the order of a plan, to find the edges of a fault and its neighbours.
// It knows a step by the roles of its arguments. Every plan that it gives passes on a correct driver.
package vary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Formats lists what a device has for each type of image.
type Formats map[device.ImageType][]device.Format

// Value is something in a step that can be changed: a number, or one of several words. The step may leave it at its default.
type Value struct {
	step int
	// field has the value that the step has now.
	field edit.Field
	// axis is the index of a number in its list.
	axis int
	// words are the others that it may be. A number has none.
	words []string
}

var numberRoles = []syntax.Role{syntax.Shape, syntax.Size, syntax.Region, syntax.Origin, syntax.Offset, syntax.Pitch, syntax.StagingPitch}

// Values lists all that may be changed in a plan. For some, no other value gives a valid plan.
func Values(p edit.Plan, formats Formats) (values []Value) {
	var seenFormats []string
	for _, s := range p.All() {
		if s.Verb.Basic && s.IsCheck() { // it is only a witness
			continue
		}
		for _, arg := range s.Verb.Args {
			v := Value{step: s.ID, field: edit.Field{Arg: arg, Value: s.Arg(arg.Name)}}
			now := v.field.Value
			switch {
			case slices.Contains(numberRoles, arg.Role), shapesCopy(s, arg):
				values = append(values, v.numbers(p, s)...)
			case arg.Role == syntax.Format && !slices.Contains(seenFormats, now.Text):
				seenFormats = append(seenFormats, now.Text)
				values = append(values, v.among(formatNames(formats, s)))
			case arg.Role == syntax.ImageType:
				v.field.Value = edit.Text(imageType(s))
				values = append(values, v.among(arg.Choices))
			case arg.Role == syntax.Flags:
				values = append(values, v.among(flagLists(now.Scalars(), arg.Choices)))
			case arg.Role == syntax.Option && !arg.Required && arg.Choices != nil:
				values = append(values, v.among(arg.Choices))
			}
		}
		if s.Made().Kind == "" && (s.Verb.Takes(syntax.Reads) || s.Verb.Takes(syntax.Writes)) {
			sync := edit.Field{Arg: syntax.Find(p.Language.Modifiers, "sync"), IsModifier: true, Value: edit.Text(cmp.Or(s.Get(syntax.Sync).Text, "wait"))}
			values = append(values, Value{step: s.ID, field: sync}.among([]string{"wait", "blocking", "none"}))
		}
	}
	return values
}

// shapesCopy reports whether an argument may be a number that says how a copy goes, such as its stride. Other counts only take time.
func shapesCopy(s edit.Step, arg syntax.Arg) bool {
	isCopy := s.Has(syntax.Reads) && s.Has(syntax.Writes) && s.Verb.Takes(syntax.Offset)
	return isCopy && (arg.Role == syntax.Count || arg.Role == syntax.Option && arg.Choices == nil)
}

// numbers gives a value for each number of a field. Where a place starts counts even if the step leaves that out.
func (v Value) numbers(p edit.Plan, s edit.Step) (values []Value) {
	hasSides := syntax.Find(s.Verb.Args, "from-"+v.field.Name).Name != ""
	switch {
	case !v.field.Value.IsNull() || hasSides:
	case v.field.Is(syntax.Offset):
		v.field.Value = edit.Int(0)
	case v.field.Is(syntax.Origin):
		side, _, _ := strings.Cut(v.field.Name, "-")
		names := append(s.Arg(side).Scalars(), s.Values(edit.ObjectRoles...)...)
		image, _ := p.Maker(append(names, "")[0])
		v.field.Value = edit.Ints(make([]int64, len(image.Get(syntax.Shape).Each()))...)
	}
	for axis, item := range v.field.Value.Each() {
		if _, isNumber := item.Int(); isNumber {
			v.axis = axis
			values = append(values, v)
		}
	}
	return values
}

func (v Value) among(words []string) Value {
	v.words = append([]string{}, words...)
	v.words = slices.DeleteFunc(v.words, func(word string) bool { return word == v.Now() })
	return v
}

func (v Value) isNumber() bool { return v.words == nil }

func (v Value) number() int64 {
	n, _ := v.field.Value.Each()[v.axis].Int() // numbers has seen to that
	return n
}

// Name is as in "size[1]".
func (v Value) Name() string {
	if v.isNumber() && v.field.Value.IsList() {
		return fmt.Sprintf("%s[%d]", v.field.Name, v.axis)
	}
	return v.field.Name
}

// Now is the value that the plan has.
func (v Value) Now() string {
	switch {
	case v.isNumber():
		return fmt.Sprint(v.number())
	case v.field.Is(syntax.Flags):
		return flagText(v.field.Value.Scalars())
	}
	return cmp.Or(v.field.Value.Text, "the default")
}

// Step is the ID of the value's step.
func (v Value) Step() int { return v.step }

const noFlags = "none"

func flagText(flags []string) string { return cmp.Or(strings.Join(flags, "|"), noFlags) }

// flagLists differ from now by one flag: it is dropped, added, or put in the place of one that it excludes.
func flagLists(now, choices []string) (lists []string) {
	for i := range now {
		lists = append(lists, flagText(slices.Concat(now[:i], now[i+1:])))
	}
	for _, flag := range choices {
		if !slices.Contains(now, flag) {
			kept := slices.DeleteFunc(slices.Clone(now), func(other string) bool { return exclude(flag, other) })
			lists = append(lists, flagText(append(kept, flag)))
		}
	}
	return lists
}

func exclude(a, b string) bool {
	sets := [][]string{
		{"READ_WRITE", "READ_ONLY", "WRITE_ONLY"},
		{"HOST_READ_ONLY", "HOST_WRITE_ONLY", "HOST_NO_ACCESS"},
		{"USE_HOST_PTR", "COPY_HOST_PTR"},
		{"USE_HOST_PTR", "ALLOC_HOST_PTR"},
	}
	return slices.ContainsFunc(sets, func(set []string) bool { return slices.Contains(set, a) && slices.Contains(set, b) })
}

func imageType(image edit.Step) string {
	dimensions := len(image.Get(syntax.Shape).Each())
	if dimensions == 1 && image.Has(syntax.Parent) {
		return "1d-buffer"
	}
	return cmp.Or(image.Get(syntax.ImageType).Text, fmt.Sprintf("%dd", dimensions))
}

// formatNames leaves out the formats that clplan does not know, and those on whose size drivers disagree.
func formatNames(formats Formats, image edit.Step) (names []string) {
	for _, format := range formats[device.ImageType(slices.Index(device.ImageTypeNames(), imageType(image)))] {
		if format.PixelSize() > 0 && !strings.HasSuffix(format.Channels(), "x") {
			names = append(names, format.String())
		}
	}
	return names
}
