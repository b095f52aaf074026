package diagnose

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// ProvingNote is what to add to a failure's message if the checked bytes come from a plan's
// own kernel, whose earlier results clplan took away. It is empty otherwise.
func ProvingNote(want command.Expectation) string {
	object := want.Check.At.Object
	for _, event := range slices.Backward(want.History) {
		if event.At.Object != object {
			continue
		}
		if event.Kind == command.Wrote && event.From.Object != nil {
			object = event.From.Object
		}
		if event.Kind == command.Scrambled && event.Step.Verb == "kernel" {
			return fmt.Sprintf("; for prove-writes, clplan put other data in %s before %s: if the kernel needs what was there, give it reads: [%[1]s]",
				object.Name, stepName(event.Step))
		}
	}
	return ""
}
