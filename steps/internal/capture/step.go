package capture

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// A thing is whatever has a name in the plan. It gets that only when the plan is written.
type thing struct {
	// kind is its name unless a kernel's parameter gives it a better one, its hint.
	kind, hint string
	// references counts the program's.
	references int
}

func (t *thing) baseName() string {
	if t.hint != "" {
		return t.hint
	}
	return t.kind
}

// An object is a buffer, an image, or an allocation of SVM or USM.
type object struct {
	thing
	// flags include those that a view inherits.
	flags device.MemFlags
	// extent is in pixels, or in bytes for an object that has none. unit is the size of either.
	extent     [3]uint64
	unit       uint64
	dimensions int
	format     pixel.Format
	// firstType is what the first kernel took its numbers to be, and lastType what the latest one did.
	firstType, lastType data.Type
	// asked lists the queries that have a step.
	asked []string

	// address is that of an allocation.
	address uint64
	// known is what a shared allocation was last seen to hold, and unchecked says that no step has checked that yet.
	known     blob
	unchecked bool
	// holdsAddresses is set if it has been given pointers that a plan cannot state.
	holdsAddresses bool
}

func (o *object) isImage() bool { return o.dimensions > 0 }

// The values of sync. A step that waits has none.
const (
	syncWait     = ""
	syncEnqueue  = "enqueue"
	syncBlocking = "blocking"
)

// placeholder stands in a step's text for the next of its names.
const placeholder = "\x00"

// A step is one line of the plan.
type step struct {
	// call is the program's call. A check that only clplan makes has none.
	call string
	verb string
	// keys is the verb's mapping without its braces, or else operand is its value.
	keys, operand string
	names         []*thing
	// makes and ends are the thing that the step creates or releases, if any.
	makes, ends *thing

	queue   *thing
	sync    string
	waitFor []*thing
	event   *thing

	// content is the step's data, or its want if checks is set. It is that of object, whose numbers have contentType.
	content     blob
	checks      bool
	object      *object
	contentType data.Type
	// cleared is set for an object that the layer has filled with zeros.
	cleared bool
	// host takes the bytes of a read that has no want.
	host *hostMemory

	// after is the launch that a snapshot follows.
	after *step
	// kernel is the name of a launch's kernel.
	kernel string
	// leftOut says why the step is only a comment. A step that is dropped is not even that.
	leftOut string
	dropped bool
	// mustNotWait is set if a user event holds the step back.
	mustNotWait bool
	// line is where it was last written.
	line int
}

type hostMemory struct {
	thing
	size uint64
}

// set adds a key. Its value has a placeholder for each name.
func (s *step) set(key, value string, names ...*thing) *step {
	if s.keys != "" {
		s.keys += ", "
	}
	s.keys += key + ": " + value
	s.names = append(s.names, names...)
	return s
}

func (s *step) setName(key string, t *thing) *step { return s.set(key, placeholder, t) }

func (s *step) setNames(key string, things []*thing) *step {
	return s.set(key, placeholders(len(things)), things...)
}

// setNumber leaves out a 0, which is the default of every such key.
func (s *step) setNumber(key string, n uint64) *step {
	if n == 0 {
		return s
	}
	return s.set(key, strconv.FormatUint(n, 10))
}

// setList leaves out a list of zeros.
func (s *step) setList(key string, numbers ...uint64) *step {
	if strings.Trim(listText(numbers), "[0, ]") == "" {
		return s
	}
	return s.set(key, listText(numbers))
}

func (s *step) setPitch(key string, row, slice uint64) {
	if slice == 0 {
		s.setNumber(key, row)
	} else {
		s.setList(key, row, slice)
	}
}

// define gives the step the key that names what it makes.
func (s *step) define(key string, t *thing) *step {
	s.makes = t
	return s.setName(key, t)
}

// of gives the step a name as its value.
func (s *step) of(t *thing) *step {
	s.operand = placeholder
	s.names = []*thing{t}
	return s
}

func placeholders(count int) string {
	return "[" + strings.TrimSuffix(strings.Repeat(placeholder+", ", count), ", ") + "]"
}

func listText(numbers []uint64) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") }

// quote makes any text a YAML scalar. Go's escapes are all YAML's too.
func quote(text string) string { return strconv.QuoteToASCII(strings.ToValidUTF8(text, "?")) }

// quoteLiterally is for a value in which a plan would expand $.
func quoteLiterally(text string) string { return quote(strings.ReplaceAll(text, "$", "$$")) }

// identifier makes text safe as the name of a thing or a file. It is empty if nothing is left.
func identifier(text string) string {
	const longest = 60
	safe := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, text)
	safe = strings.TrimLeft(safe, "0123456789_")
	return safe[:min(len(safe), longest)]
}
