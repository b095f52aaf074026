// Package trait describes a step by what sets it apart, so that failures with one cause can be grouped.
package trait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Set is a step's kind of call and then, sorted, whatever is unusual in the step and in its objects.
type Set []string

// Includes reports whether the set has all the traits of another that is not empty.
func (t Set) Includes(other Set) bool {
	lacks := func(trait string) bool { return !slices.Contains(t, trait) && !hasAny(t, specialCases[trait]...) }
	return len(other) > 0 && !slices.ContainsFunc(other, lacks)
}

// specialCases lists the other traits that a trait stands for. Types of image are here since
// a reducer turns one into another, by leaving out its type.
var specialCases = map[string][]string{"3d": {"2d-array"}, "1d": {"1d-buffer"}, hostData: {"USE_HOST_PTR", "COPY_HOST_PTR"}}

// String shows the set as in "copy: buffer, rectangle".
func (t Set) String() string {
	if len(t) < 2 {
		return strings.Join(t, "")
	}
	return t[0] + ": " + strings.Join(t[1:], ", ")
}

// objects holds the traits of what has been made so far, by name.
type objects map[string]Set

func (made objects) is(name edit.Node, kinds ...syntax.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind syntax.Kind) bool { return slices.Contains(made[name.Text], string(kind)) })
}

// OfSteps gives the traits of each step of a plan, in the order of All.
func OfSteps(p edit.Plan) []Set {
	var all []Set
	steps := p.All()
	made := objects{}
	failed := failedEvents(steps)
	inside := surroundings(steps)
	invalid := invalidTraits(p, steps)
	overlapping := overlappingSubBuffers(steps)
	for i, s := range steps {
		call := made.call(s)
		own := slices.Concat(stepTraits(s), sourceTraits(s), contextTraits(p), inside[s.ID])
		made.add(s, failed)
		if overlapping[s.ID] {
			made[s.Made().Value.Text] = append(made[s.Made().Value.Text], overlapsSibling)
		}
		own = append(own, made.named(s)...)
		if s.Has(syntax.Region) && !slices.Contains(own, "image") {
			own = append(own, "rectangle")
		}
		if hasAny(s.Values(syntax.NamesEvents), failed...) {
			own = append(own, failedEvent)
		}
		if !creates(s) && (slices.Contains(own, "wait-for") || slices.ContainsFunc(steps[:i], edit.Step.IsAsync)) {
			own = append(own, pending)
		}
		if call == "callback" && !slices.Contains(own, "event") && slices.ContainsFunc(steps, isLaunch) {
			own = append(own, besideKernel)
		}
		if call == "map" && mayBeMapped(s, steps[:i]) {
			own = append(own, "mapped before")
		}
		if call == "migrate" {
			own = append(own, viewsOf(s, steps)...)
		}
		own = append(own, invalid[s.ID]...)
		traits := newSet(call, own)
		if p.ChecksThroughRelay(s) {
			traits = traits.asRelay()
		}
		all = append(all, traits)
	}
	return withAfterSVM(all)
}

func newSet(call string, traits []string) Set {
	return append(Set{call}, slices.Compact(slices.Sorted(slices.Values(traits)))...)
}

// asRelay describes the copy between a step's object and a buffer of clplan's own.
func (t Set) asRelay() Set {
	barsHost := func(trait string) bool { return strings.HasPrefix(trait, "HOST_") }
	return newSet("copy", append(slices.DeleteFunc(slices.Clone(t[1:]), barsHost), "buffer"))
}

// add notes what a step makes.
func (made objects) add(s edit.Step, failedEvents []string) {
	name := s.Made().Value.Text
	if s.Made().Kind == syntax.Event {
		made[name] = eventTraits(s, slices.Contains(failedEvents, name))
	} else if name != "" {
		made[name] = made.objectTraits(s)
	}
	if id := modifier(s, syntax.Makes).Text; id != "" {
		made[id] = eventTraits(s, slices.Contains(failedEvents, id))
	}
}

// named gathers the traits of all that a step acts on. That leaves out its own event, its wait list, and a mapping that it makes.
func (made objects) named(s edit.Step) (own Set) {
	subjects := s.Filter(func(f edit.Field) bool { return !f.IsModifier && f.Kind != syntax.Mapping })
	for _, name := range slices.Concat(subjects.Values(edit.ObjectRoles...), subjects.Values(syntax.NamesEvents), s.Values(syntax.NamesQueue)) {
		own = append(own, made[name]...)
	}
	return own
}

func isLaunch(s edit.Step) bool { return strings.HasPrefix(s.Verb.Name, "kernel") }

func isBasicCheck(s edit.Step) bool { return s.Verb.Basic && s.IsCheck() }

// call puts together the verbs that come down to the same calls.
func (made objects) call(s edit.Step) string {
	copies := s.Has(syntax.Reads) && s.Has(syntax.Writes)
	switch {
	case isBasicCheck(s) || copies && made.is(s.Get(syntax.Writes), syntax.HostMemory, syntax.Mapping):
		return "read"
	case copies && made.is(s.Get(syntax.Reads), syntax.HostMemory, syntax.Mapping):
		return "write"
	case strings.HasPrefix(s.Verb.Name, "map"):
		return "map"
	}
	return s.Verb.Name
}

var placeTraits = map[syntax.Role]string{syntax.Origin: "origin", syntax.Offset: "offset", syntax.Pitch: "pitch", syntax.StagingPitch: "pitch"}

// creates reports whether the step makes something new, rather than a mapping of what there is.
func creates(s edit.Step) bool { return s.Made().Kind != "" && s.Made().Kind != syntax.Mapping }

func stepTraits(s edit.Step) Set {
	var own Set
	for _, field := range s.Fields {
		switch {
		case !slices.ContainsFunc(field.Value.Scalars(), func(text string) bool { return text != "0" }):
		case placeTraits[field.Role] != "" && !creates(s):
			own = append(own, placeTraits[field.Role])
		case field.Is(syntax.Count) && !field.IsModifier, field.Is(syntax.NamesEvents) && field.IsModifier:
			own = append(own, field.Name)
		case field.Is(syntax.Option) && field.Name == "offset":
			own = append(own, field.Name)
		case field.Is(syntax.Sync):
			own = append(own, "sync: "+field.Value.Text)
		case field.Is(syntax.Option) && field.Name == "access" && field.Value.Text != "write-invalidate":
		case field.Is(syntax.Option) && field.Choices != nil && !creates(s):
			own = append(own, field.Value.Text)
			if field.Name == "type" && threeVector.MatchString(field.Value.Text) {
				own = append(own, "3-vector")
			}
		}
	}
	if s.Has(syntax.Reads) && s.Get(syntax.Reads).Equal(s.Get(syntax.Writes)) {
		own = append(own, "within one object")
	}
	return own
}

// traitOfKey names the trait that an object has for being made with an argument.
var traitOfKey = map[string]string{"pitch": "pitched", "misalign": "misaligned", "touch": "untouched", "out-of-order": outOfOrder, "of": "view"}

func (made objects) objectTraits(s edit.Step) Set {
	own := append(limitTraits(s), s.Values(syntax.Flags)...)
	kind := s.Made().Kind
	switch {
	case s.Verb.Name == "create-usm":
		own = append(own, "USM")
	case kind == syntax.Program:
		own = append(sourceTraits(s), string(kind))
	case kind != syntax.Queue:
		own = append(own, string(kind))
	}
	if kind == syntax.Mapping && made.is(s.Get(syntax.Uses), syntax.Image) {
		own = append(own, "image")
	}
	if kind == syntax.Mapping && made.is(s.Get(syntax.Uses), syntax.SVM) {
		own = append(own, "SVM")
	}
	if kind == syntax.Image {
		own = append(own, imageTraits(s)...)
	}
	for _, field := range s.Fields {
		if trait, found := traitOfKey[field.Name]; found {
			own = append(own, trait)
		}
	}
	for _, inherited := range slices.Concat(made[s.Get(syntax.Parent).Text], made[s.Get(syntax.Backing).Text]) {
		if inherited == "view" {
			own = append(own, "of a sub-buffer")
		} else if inherited != "buffer" && inherited != "host memory" {
			own = append(own, inherited)
		}
	}
	return own
}

// imageTraits are coarse, since a fault seldom keeps to one format.
func imageTraits(s edit.Step) Set {
	var own Set
	imageType := cmp.Or(s.Get(syntax.ImageType).Text, fmt.Sprintf("%dd", len(s.Get(syntax.Shape).Each())))
	if imageType == "1d" && s.Has(syntax.Parent) {
		own = append(own, "1d-buffer")
	} else if imageType != "2d" {
		own = append(own, imageType)
	}
	order, channel, _ := strings.Cut(s.Get(syntax.Format).Text, "/")
	switch {
	case order == "RGBA":
	case slices.Contains([]string{"BGRA", "ARGB", "ABGR"}, order):
		own = append(own, "reordered channels")
	case strings.HasPrefix(order, "s"):
		own = append(own, "sRGB")
	default:
		own = append(own, "under 4 channels")
	}
	switch {
	case strings.Contains(channel, "SIGNED"):
	case strings.Contains(channel, "FLOAT"):
		own = append(own, channel)
	default:
		own = append(own, "normalised")
	}
	return own
}
