package diagnose

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/shadow"
)

// inputNote is what to add to a failure's message if the bytes come from a kernel that may have read undefined ones.
func inputNote(contents ...shadow.Content) string {
	for _, run := range slices.Concat(contents...) {
		if run.Maker != nil && run.Maker.UndefinedInput != "" {
			return fmt.Sprintf("; the plan may be at fault: a kernel was given %s, which held bytes that nothing wrote", run.Maker.UndefinedInput)
		}
	}
	return ""
}
