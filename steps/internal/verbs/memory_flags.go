package verbs

import (
	"math"
	"math/bits"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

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
	for _, item := range lower.Flatten(v) {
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

// readMemFlags reads names and raw masks, in lists or joined with | as in C. Of those with names, only the allowed ones apply.
func readMemFlags(s *lower.Step, v plan.Value, allowed device.MemFlags) device.MemFlags {
	var flags device.MemFlags
	for _, word := range flagWords(v) {
		if _, err := word.Int(); err == nil {
			flags |= device.MemFlags(s.Int(word, 0, 0, math.MaxInt64))
		} else if index, err := flagIndex(word); s.NoError(err) {
			flags |= flagAt(index)
		}
	}
	for _, set := range exclusiveFlags {
		if bits.OnesCount64(uint64(flags&set)) > 1 {
			s.RefuseAs(command.ClashingFlags, v, "the flags %s exclude each other", flags&set)
		}
	}
	if foreign := flags &^ allowed & (1<<len(device.MemFlagNames()) - 1); foreign != 0 {
		s.RefuseAs(command.ForeignFlag, v, "this kind of object does not take %s", foreign)
	}
	return flags
}
