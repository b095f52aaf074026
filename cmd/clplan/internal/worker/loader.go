package worker

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/clplan/clplan/internal/lazy"
)

var loaderPath = lazy.NewRegexp(`(?m) (/.*/libOpenCL\.so[\d.]*)$`)

// Loader describes the OpenCL loader that the worker uses. Its path is known only on a system with /proc.
func (w *Worker) Loader(ctx context.Context, timeout time.Duration) string {
	mappings, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", w.process.command.Process.Pid))
	answer, _ := w.query(ctx, request{Loader: true}, timeout) // a report is still worth having without it
	description := cmp.Or(answer.Loader, "name not known")
	if match := loaderPath.FindSubmatch(mappings); match != nil {
		description += ", at " + string(match[1])
	}
	return description
}
