package command

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clplan/clplan/device"
)

// Query asks a clGet*Info function about a subject.
type Query struct {
	Of       Subject
	Question *Question
	// Device is the one that clGetProgramBuildInfo is asked about.
	Device int
	// Known is what clplan knows of the answer, and Want is what the plan says. Either may be nil.
	Known, Want *Answer
}

func (Query) action() {}

// Question is one thing that a clGet*Info function can be asked.
type Question struct {
	Function string
	// Name is that of the constant Code, without CL_.
	Name string
	Code uint64
	Type AnswerType
	// Since is the OpenCL version that brought it, such as 200. It is 0 for 1.2 and earlier.
	Since int
}

// AnswerType is the type of an answer.
type AnswerType struct {
	Form AnswerForm
	// Size is in bytes. It is 0 for a text.
	Size int
	// Names are the constants of an enumeration, or the flags of a mask.
	Names []NamedNumber
}

// AnswerForm says how an answer is written.
type AnswerForm int

// The forms.
const (
	AsNumber AnswerForm = iota
	AsConstant
	AsFlags
	// AsFormat is a cl_image_format, read as one number.
	AsFormat
	// AsHandle is an OpenCL object or an address.
	AsHandle
	AsText
	// AsNames is a text of names in any order, with semicolons between them.
	AsNames
)

// NamedNumber is a constant, named without CL_.
type NamedNumber struct {
	Name  string
	Value uint64
}

// Answer is what a query must give. One of Numbers, Text and Handle is set.
type Answer struct {
	// Numbers are all the right answers. The Ignored bits may have any value.
	Numbers []uint64
	Ignored uint64
	// Shown, unless empty, says that in words.
	Shown  string
	Text   *string
	Handle *HandleAnswer
}

// HandleAnswer is the context, a device, a subject, or an address Offset bytes into a subject that is host memory.
type HandleAnswer struct {
	// Name is how the results call it.
	Name                string
	IsContext, IsDevice bool
	Device              int
	Subject             Subject
	Offset              int64
}

// FormatNumber is a cl_image_format read as one number.
func FormatNumber(f device.Format) uint64 {
	codes := f.Codes()
	return uint64(codes[0]) | uint64(codes[1])<<32
}

// Show writes a number as a plan would.
func (t AnswerType) Show(number uint64) string {
	switch t.Form {
	case AsConstant:
		for _, named := range t.Names {
			if named.Value == number {
				return named.Name
			}
		}
		return strconv.Itoa(int(int32(number)))
	case AsFlags:
		return t.showFlags(number)
	case AsFormat:
		return showFormat(number)
	case AsHandle:
		if number == 0 {
			return "NULL"
		}
		return fmt.Sprintf("%#x", number)
	}
	return strconv.FormatUint(number, 10)
}

func (t AnswerType) showFlags(mask uint64) string {
	var words []string
	for _, flag := range t.Names {
		if mask&flag.Value != 0 {
			words = append(words, flag.Name)
			mask &^= flag.Value
		}
	}
	if mask != 0 {
		words = append(words, fmt.Sprintf("%#x", mask))
	}
	if words == nil {
		return "0"
	}
	return strings.Join(words, "|")
}

func showFormat(number uint64) string {
	orders, types := device.FormatNames()
	for _, order := range orders {
		for _, channelType := range types {
			format := device.Format{Order: order, Type: channelType}
			if FormatNumber(format) == number {
				return format.String()
			}
		}
	}
	return fmt.Sprintf("%#x/%#x", uint32(number), number>>32)
}
