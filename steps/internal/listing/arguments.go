package listing

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clplan/clplan/steps/internal/call"
)

// callText is a call as in C, but with arrays and structs in plain braces.
func callText(c call.Call) string {
	text := c.Function + "(" + joined(c.Args, argumentText) + ")"
	if c.Makes != nil {
		return nameOf(c.Makes) + " = " + text
	}
	return text
}

func joined[T any](items []T, show func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = show(item)
	}
	return strings.Join(texts, ", ")
}

func braced[T any](items []T, show func(T) string) string {
	if len(items) == 0 {
		return "NULL"
	}
	return "{" + joined(items, show) + "}"
}

var typeNames = [call.Types]string{
	call.Buffer: "buffer", call.Image: "image", call.Host: "host", call.Mapping: "mapping", call.SVM: "svm",
	call.Queue: "queue", call.Event: "event", call.Sampler: "sampler", call.Kernel: "kernel", call.Program: "program",
}

// nameOf is the plan's name for a handle, where it has one.
func nameOf(h *call.Handle) string {
	switch {
	case h.Type == call.Reference:
		return nameOf(h.Parent)
	case h.Type == call.Kernel || h.Type == call.Queue && h.Name == "default":
		return typeNames[h.Type]
	case h.Name == "" || h.Type == call.Sampler || h.Type == call.Mapping && h.Parent != nil && h.Name == h.Parent.Name:
		return typeNames[h.Type] + strconv.Itoa(h.Slot)
	}
	return strings.ReplaceAll(h.Name, " ", "_")
}

func argumentText(arg call.Arg) string {
	switch a := arg.(type) {
	case *call.Handle:
		return nameOf(a)
	case call.Number:
		return strconv.FormatInt(int64(a), 10)
	case call.Constant:
		return a.Name
	case call.Context:
		return "context"
	case call.Device:
		return fmt.Sprintf("device%d", a)
	case call.Status:
		return "&status"
	case call.PointerTo:
		return "&" + nameOf(a.Handle)
	case call.Handles:
		return braced(a, nameOf)
	case call.Sizes:
		return fmt.Sprintf("{%d, %d, %d}", a[0], a[1], a[2])
	case call.QueueProperties:
		return "{CL_QUEUE_PROPERTIES, " + a.Flags.Name + ", 0}"
	case call.FittedGroup:
		return "group_that_fits"
	case call.Bytes:
		return bytesText(a.Value)
	case call.Struct:
		return structText(a)
	case call.Address:
		return addressText(a)
	case call.Pitch:
		if a.Slice {
			return nameOf(a.Mapping) + "_slice_pitch"
		}
		return nameOf(a.Mapping) + "_row_pitch"
	case call.PointerToPitch:
		return "&" + argumentText(call.Pitch(a))
	}
	return programArgumentText(arg)
}

func programArgumentText(arg call.Arg) string {
	switch a := arg.(type) {
	case call.Text:
		return strconv.Quote(a.Value)
	case call.Texts:
		return braced(a.Values, shortText)
	case call.AllDevices:
		return "devices"
	case call.Binaries:
		if a.Lengths {
			return "lengths"
		}
		return "binaries"
	}
	return "..."
}

// shortText gives only the size of a source.
func shortText(text string) string {
	const longest = 40
	if len(text) > longest {
		return fmt.Sprintf("<%d bytes of text>", len(text))
	}
	return strconv.Quote(text)
}

// bytesText shows a value in memory order.
func bytesText(value []byte) string {
	const longest = 16
	if len(value) > longest {
		return fmt.Sprintf("<%d bytes: % x ...>", len(value), value[:longest])
	}
	return fmt.Sprintf("<bytes % x>", value)
}

// structText names the members only where it leaves out those that are zero.
func structText(s call.Struct) string {
	const mostUnnamed = 2
	var members []string
	for _, field := range s.Fields {
		text := argumentText(field.Value)
		if len(s.Fields) <= mostUnnamed {
			members = append(members, text)
		} else if text != "0" {
			members = append(members, "."+field.Name+" = "+text)
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func addressText(a call.Address) string {
	text := nameOf(a.Memory)
	if a.Offset != 0 {
		text += fmt.Sprintf(" + %d", a.Offset)
	}
	if a.Row != 0 {
		text += fmt.Sprintf(" + %d * %s", a.Row, argumentText(call.RowPitch(a.Memory)))
	}
	if a.Slice != 0 {
		text += fmt.Sprintf(" + %d * %s", a.Slice, argumentText(call.Pitch{Mapping: a.Memory, Slice: true}))
	}
	return text
}
