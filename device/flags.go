package device

import (
	"fmt"
	"math/bits"
	"strings"
)

// MemFlags is a cl_mem_flags mask.
type MemFlags uint64

// The memory flags, in the order of their bits.
const (
	ReadWrite MemFlags = 1 << iota
	WriteOnly
	ReadOnly
	UseHostPtr
	AllocHostPtr
	CopyHostPtr
	UsePersistentMemAMD
	HostWriteOnly
	HostReadOnly
	HostNoAccess
	SVMFineGrainBuffer
	SVMAtomics
)

// ImmutableEXT is the flag of cl_ext_immutable_memory_objects. AMD's driver uses its bit for UsePersistentMemAMD.
const ImmutableEXT = UsePersistentMemAMD

// MemFlagNames lists the flags' names without CL_MEM_, in the order of their bits. Bit 6 has AMD's name here.
func MemFlagNames() []string {
	return []string{
		"READ_WRITE", "WRITE_ONLY", "READ_ONLY", "USE_HOST_PTR", "ALLOC_HOST_PTR", "COPY_HOST_PTR",
		"USE_PERSISTENT_MEM_AMD", "HOST_WRITE_ONLY", "HOST_READ_ONLY", "HOST_NO_ACCESS", "SVM_FINE_GRAIN_BUFFER", "SVM_ATOMICS",
	}
}

// Any reports whether f has at least one of the given flags.
func (f MemFlags) Any(flags MemFlags) bool { return f&flags != 0 }

// String names the flags. It shows bit 6 as 0x40, since only the driver settles what that means.
func (f MemFlags) String() string {
	var set []string
	for names := MemFlagNames(); f != 0; f &= f - 1 {
		if bit := bits.TrailingZeros64(uint64(f)); bit < len(names) && 1<<bit != ImmutableEXT {
			set = append(set, names[bit])
		} else {
			set = append(set, fmt.Sprintf("%#x", uint64(1)<<bit))
		}
	}
	return strings.Join(set, "|")
}

// MapFlags is a cl_map_flags mask.
type MapFlags uint64

// The map flags.
const (
	MapRead MapFlags = 1 << iota
	MapWrite
	MapWriteInvalidate
)

// Writes reports whether the host may write through such a mapping.
func (f MapFlags) Writes() bool { return f != MapRead }
