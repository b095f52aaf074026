package trait

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// The traits that come from the order of steps, and not from their objects.
const (
	pending       = "behind pending commands"
	failedEvent   = "failed event"
	insideThreads = "inside threads"
	outOfOrder    = "out-of-order"
	// afterSVM is a launch on a buffer, if another of its kind has SVM.
	afterSVM = "after SVM"
	// besideKernel is a callback on an object, in a plan with a kernel that may keep the object alive.
	besideKernel = "beside a kernel"
)

// failedEvents lists the user events that the plan sets to an error, and the commands that wait for those.
func failedEvents(steps []edit.Step) (names []string) {
	for _, s := range steps {
		if status := s.Arg("status").Text; s.Verb.Name == "set-event" && !slices.Contains([]string{"", "0", "COMPLETE", "CL_COMPLETE"}, status) {
			names = append(names, s.Values(syntax.Uses)...)
		}
	}
	for _, s := range steps {
		if id := modifier(s, syntax.Makes); !id.IsNull() && hasAny(s.Values(syntax.NamesEvents), names...) {
			names = append(names, id.Text)
		}
	}
	return names
}

// eventTraits are those of the event that a step makes, by its id or as a user event.
func eventTraits(s edit.Step, hasFailed bool) Set {
	own := Set{"event"}
	switch s.Verb.Name {
	case "create-event":
	case "marker", "barrier":
		own = append(own, "of a "+s.Verb.Name)
	case "map", "unmap", "map-read", "map-write":
		own = append(own, "of a command", "of a mapping")
	default:
		own = append(own, "of a command")
	}
	if !modifier(s, syntax.NamesEvents).IsNull() && s.Verb.Operand != nil {
		own = append(own, "with a wait list")
	}
	if hasFailed {
		own = append(own, failedEvent)
	}
	return own
}

func modifier(s edit.Step, role syntax.Role) edit.Node {
	for i := range s.Fields {
		if field := &s.Fields[i]; field.IsModifier && field.Role == role {
			return field.Value
		}
	}
	return edit.Node{}
}

// surroundings gives the traits that steps have for lying inside others, by their IDs.
func surroundings(steps []edit.Step) map[int]Set {
	inside := map[int]Set{}
	for _, s := range steps {
		for _, inner := range s.Inner() {
			inside[inner.ID] = slices.Clip(inside[s.ID])
			if s.Verb.Name != "group" {
				inside[inner.ID] = append(inside[inner.ID], "inside "+s.Verb.Name)
			}
		}
	}
	return inside
}

func hasAny(all []string, some ...string) bool {
	return slices.ContainsFunc(some, func(one string) bool { return slices.Contains(all, one) })
}

// withAfterSVM marks each launch on a buffer, if one of its kind is on SVM. A later one counts too, since a loop or a repeat may come round.
func withAfterSVM(all []Set) []Set {
	for i, traits := range all {
		hadSVM := func(other Set) bool { return other[0] == traits[0] && hasAny(other, "SVM", "USM") }
		if strings.HasPrefix(traits[0], "kernel") && slices.Contains(traits, "buffer") && slices.ContainsFunc(all, hadSVM) {
			all[i] = newSet(traits[0], append(slices.Clone(traits[1:]), afterSVM))
		}
	}
	return all
}
