package worker

import (
	"fmt"
	"os"
	"regexp"
)

var loaderPath = regexp.MustCompile(`(?m) (/.*/libOpenCL\.so[\d.]*)$`)

// Loader is the path of the OpenCL loader that the worker uses. It is empty on a system without /proc.
func (w *Worker) Loader() string {
	mappings, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", w.process.command.Process.Pid))
	match := loaderPath.FindSubmatch(mappings)
	if match == nil {
		return ""
	}
	return string(match[1])
}
