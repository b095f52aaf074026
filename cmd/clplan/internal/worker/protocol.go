// Package worker keeps the driver out of clplan's own process. A bad kernel
// kills the process it runs in, a hung call cannot be cancelled, and drivers
// replace Go's signal handlers, so clplan supervises copies of itself.
package worker

import (
	"encoding/json"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// Command is the hidden subcommand that makes clplan a worker. Its argument is a folder to share.
const Command = "worker"

// The files in that folder.
const (
	stateFile   = "state"
	journalFile = "journal"
)

// filesReady is the first thing on a worker's stdin. It says that the folder and its files are there.
const filesReady = "\n"

// exitCall stands for the end of the process among the driver calls.
const exitCall = "exit"

// Batch is a plan on a device. A worker expands it to the same cases as its supervisor.
type Batch struct {
	File, Text string
	Settings   plan.Settings
	Device     device.Info
	// KeepContext is as in steps.Session.
	KeepContext bool
	// FindingsOnly is for one of many small plans whose times nobody reads. Its result has no rows.
	FindingsOnly bool
}

// request is one line of JSON on a worker's stdin. The worker ends when that closes.
type request struct {
	// Batch is sent when it changes. Case is an index into its cases.
	Batch *Batch `json:",omitempty"`
	Case  int
	// SameDevice says that Batch has no Device, and is for that of the last one. A device is longer than most plans.
	SameDevice bool `json:",omitempty"`
	// Export asks for the case as C instead, under this heading.
	Export string `json:",omitempty"`
	// Against is the reference for that case or export. AsReference asks for the case to be run on its device instead.
	Against     *steps.Reference `json:",omitempty"`
	AsReference bool
	// Close asks for the context to be released, and Formats for a device's image formats.
	Close   bool
	Formats *device.Info `json:",omitempty"`
	// Loader asks for the name of the OpenCL loader.
	Loader bool `json:",omitempty"`
	// Exit asks the worker to end as a C program does. It is answered only if that cannot be done.
	Exit bool
}

// Exported is a case as C, and why the device would skip it, if it would.
type Exported struct{ Program, Skip string }

// FormatList is the formats that kernels can read, and write, in one type of image.
type FormatList struct {
	Type          device.ImageType
	Reads, Writes []device.Format
}

// reply answers a request. The first comes unasked, with the devices.
type reply struct {
	Devices  []device.Info `json:",omitempty"`
	Result   *report.Case  `json:",omitempty"`
	Exported *Exported     `json:",omitempty"`
	Formats  []FormatList  `json:",omitempty"`
	Loader   string        `json:",omitempty"`
	// Reference is the request's, with its snapshots, if it was AsReference.
	Reference *steps.Reference `json:",omitempty"`
	// Failure is why the request could not be met.
	Failure *report.Finding `json:",omitempty"`
}

// buildCoders does ahead of time what the first message in each direction would wait for.
func buildCoders() {
	_, _ = json.Marshal(reply{})
	_, _ = json.Marshal(request{})
}
