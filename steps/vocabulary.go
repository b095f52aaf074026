package steps

import (
	"errors"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/data"
)

// parseFormat reads ORDER/TYPE.
func parseFormat(v plan.Value) (device.Format, error) {
	parts := v.Split("/")
	if len(parts) != 2 {
		return device.Format{}, v.Errorf("expected a format such as RGBA/UNSIGNED_INT8, found %.80q", v)
	}
	orders, types := device.FormatNames()
	order, orderErr := parts[0].Choice("channel order", orders, "CL_")
	dataType, typeErr := parts[1].Choice("channel type", types, "CL_")
	return device.Format{Order: orders[order], Type: types[dataType]}, errors.Join(orderErr, typeErr)
}

var typeNames = func() (names []string) {
	for _, t := range data.Types {
		names = append(names, t.Name)
	}
	return names
}()

func parseType(v plan.Value) (data.Type, error) {
	index, err := v.Choice("type", typeNames, "cl_")
	return data.Types[index], err
}

// sizeof is the function of that name in expressions.
func sizeof(v plan.Value) (int64, error) {
	if strings.Contains(v.String(), "/") {
		format, err := parseFormat(v)
		return format.PixelSize(), err
	}
	t, err := parseType(v)
	return t.Size(), err
}

// The sets that memory flags fall into.
const (
	kernelAccess     = device.ReadWrite | device.WriteOnly | device.ReadOnly
	hostAccess       = device.HostWriteOnly | device.HostReadOnly | device.HostNoAccess
	hostPointerFlags = device.UseHostPtr | device.CopyHostPtr
	svmFlags         = device.SVMFineGrainBuffer | device.SVMAtomics
)

// exclusiveFlags are sets of which an object may have one.
var exclusiveFlags = []device.MemFlags{kernelAccess, hostAccess, hostPointerFlags, device.UseHostPtr | device.AllocHostPtr}

// memFlagNames are in the order of their bits, followed by the second name of bit 6.
var memFlagNames = append(device.MemFlagNames(), immutableName)

func flagIndex(word plan.Value) (int, error) {
	return word.Choice("memory flag", memFlagNames, "CL_MEM_", "MEM_")
}

func flagAt(index int) device.MemFlags {
	if memFlagNames[index] == immutableName {
		return device.ImmutableEXT
	}
	return 1 << index
}

func flagWords(v plan.Value) (words []plan.Value) {
	for _, item := range flattened(v) {
		words = append(words, item.Split("|,+ ")...)
	}
	return words
}

// namesFlag reports whether the flags have one by name, rather than as a raw mask.
func namesFlag(v plan.Value, name string) bool {
	return slices.ContainsFunc(flagWords(v), func(word plan.Value) bool {
		index, err := flagIndex(word)
		return err == nil && memFlagNames[index] == name
	})
}

// memFlags reads names and raw masks, in lists or joined with | as in C. Of those with names, only the allowed ones apply.
func (s *step) memFlags(v plan.Value, allowed device.MemFlags) device.MemFlags {
	var flags device.MemFlags
	for _, word := range flagWords(v) {
		if _, err := word.Int(); err == nil {
			flags |= device.MemFlags(s.count(word, 0, 0, math.MaxInt64))
		} else if index, err := flagIndex(word); s.ok(err) {
			flags |= flagAt(index)
		}
	}
	for _, set := range exclusiveFlags {
		if bits.OnesCount64(uint64(flags&set)) > 1 {
			s.invalid(v, "the flags %s exclude each other", flags&set)
		}
	}
	if foreign := flags &^ allowed & (1<<len(device.MemFlagNames()) - 1); foreign != 0 {
		s.invalid(v, "this kind of object does not take %s", foreign)
	}
	return flags
}
