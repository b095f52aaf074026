package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
)

// stepName names a step as the report's table does.
func stepName(step *command.Step) string {
	if step.Section == "steps" {
		return fmt.Sprintf("step %d (%s) of loop %d", step.Number, step.Label, step.Loop)
	}
	return fmt.Sprintf("%s step %d (%s)", step.Section, step.Number, step.Label)
}

// route follows the byte at offset into the checked place back through the
// history, to where it was made or last seen right. It lists the oldest step first.
func route(want command.Expectation, offset int64) (steps []string, since string) {
	const longest = 12
	object, span := want.Check.At.Stored()
	at := span.At(offset)
	var passed []*command.Event
	since = "as far back as is known"
search:
	for _, e := range slices.Backward(want.History) {
		if e.Kind == command.Forgotten || len(passed) > 3*longest {
			break
		}
		root, span := e.At.Stored()
		if root != object {
			continue
		}
		index, inside := span.Index(at)
		switch {
		case !inside || e.Kind == command.Checked && !e.Right:
		case e.Kind == command.Checked:
			since = "since it was seen right by " + stepName(e.Step)
			break search
		case e.ReadMapping != nil && slices.ContainsFunc(passed, func(later *command.Event) bool { return later.ReadMapping == e.ReadMapping }):
			// A mapping for reading that has come and gone cannot have written the byte.
			passed = slices.DeleteFunc(passed, func(later *command.Event) bool { return later.ReadMapping == e.ReadMapping })
		case e.Kind == command.Moved:
			passed = append(passed, e)
		case e.From.Object == nil:
			passed = append(passed, e)
			since = "since it was made"
			break search
		default:
			object, span = e.From.Stored()
			passed = append(passed, e)
			at = span.At(index)
		}
	}
	slices.Reverse(passed)
	return callsByStep(passed), since
}

// callsByStep has a line for each step among the events, with the calls that it made.
func callsByStep(passed []*command.Event) (steps []string) {
	for len(passed) > 0 {
		step := passed[0].Step
		var calls []string
		for ; len(passed) > 0 && passed[0].Step == step; passed = passed[1:] {
			if passed[0].Call != "" {
				calls = append(calls, passed[0].Call)
			}
		}
		steps = append(steps, strings.TrimSuffix(stepName(step)+": "+strings.Join(calls, ", "), ": "))
	}
	return steps
}
