package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/report"
)

var (
	// driverVariable is the allow-list of the variables that change a loader or a driver.
	driverVariable = lazy.NewRegexp(`^(?:(?:OCL|OPENCL|POCL|RUSTICL|OCLGRIND|CLVK|CUDA|CL_CONFIG|MESA|GALLIUM|LP|IGC|ZE|GPU|HSA|ROC|ROCR|AMD_OCL)_\w*` +
		`|AMD_DEBUG|AMD_LOG_LEVEL|NEOReadDebugKeys|NVIDIA_VISIBLE_DEVICES|LD_PRELOAD|LD_LIBRARY_PATH)$`)
	// secretVariable keeps out what only happens to start like one of those.
	secretVariable = lazy.NewRegexp(`TOKEN|KEY|SECRET|PASS|CREDENTIAL|AUTH`)

	processorName = lazy.NewRegexp(`(?m)^model name\s*: (.+)$`)
	graphicsFact  = lazy.NewRegexp(`(?m)^(?:DRIVER|PCI_ID|PCI_SUBSYS_ID|PCI_SLOT_NAME)=.+$`)
)

// describeMachine has what vendors ask for besides the results. A system without /proc and /sys gives less.
func describeMachine(loader string) []report.Param {
	var facts []report.Param
	processors, _ := os.ReadFile("/proc/cpuinfo")
	if match := processorName.FindSubmatch(processors); match != nil {
		facts = append(facts, report.Param{Name: "CPU", Value: string(match[1])})
	}
	nodes, _ := filepath.Glob("/sys/class/drm/renderD*")
	for _, node := range nodes {
		text, _ := os.ReadFile(filepath.Join(node, "device", "uevent"))
		found := append([]string{filepath.Base(node)}, graphicsFact.FindAllString(string(text), -1)...)
		facts = append(facts, report.Param{Name: "GPU", Value: strings.Join(found, ", ")})
	}
	facts = append(facts, report.Param{Name: "Loader", Value: loader})
	return append(facts, driverVariables(os.Environ())...)
}

func driverVariables(environment []string) []report.Param {
	lines := []report.Param{{Name: "Variables", Value: "none that is known to change a driver"}}
	for _, assignment := range slices.Sorted(slices.Values(environment)) {
		name, _, _ := strings.Cut(assignment, "=")
		if driverVariable.MatchString(name) && !secretVariable.MatchString(name) {
			lines[0].Value = "those that may change a driver"
			lines = append(lines, report.Param{Value: assignment})
		}
	}
	return lines
}
