package trait

import (
	"slices"
	"strings"
)

// Essence leaves out of a known plan's suspect what the plan needs, but its fault is unlikely to depend on.
func (t Set) Essence() Set {
	switch {
	case len(t) == 0:
	case slices.ContainsFunc(t, saysInvalid): // it is known by what is wrong with it
		return t.without(func(trait string) bool { return !isKind(trait) && !saysInvalid(trait) })
	case t.Includes(Set{"release", outOfOrder}) && !slices.ContainsFunc(t, isKind): // every queue is released in the end, by a step or not
		return Set{outOfOrder}
	case t.Includes(Set{onSeveralDevices, pending, "wait-for"}): // any command may have to wait for another device, if only for its memory
		return Set{onSeveralDevices, pending}
	case t.Includes(Set{"migrate", onSeveralDevices}): // the other device has a part in it, whatever is moved
		return Set{"migrate", onSeveralDevices}
	case t.Includes(Set{onSubDevices, pending}):
		return t.inAnyOrder()
	case slices.Contains(t, onSubDevices): // each command looks up its device in the same way
		return newSet(onSubDevices, slices.DeleteFunc(slices.Clone(t[1:]), func(trait string) bool { return trait == onSubDevices }))
	default:
		return t.essenceOfCall()
	}
	return t
}

// essenceOfCall is for a fault that is not about queues or devices.
func (t Set) essenceOfCall() Set {
	switch {
	case slices.Contains(t, overlapsSibling): // any call on one may have to keep the other up to date, its release too
		return Set{"create-buffer", overlapsSibling}
	case slices.Contains(t, afterSVM): // any kernel has arguments
		return Set{afterSVM}
	case t.Includes(Set{failedEvent, "wait-for"}): // any command can be terminated
		return Set{"wait-for", failedEvent}
	case t.Includes(Set{insideThreads, "read"}), t.Includes(Set{insideThreads, "write"}): // if these are not safe, nothing is
		return Set{"threads"}
	case slices.Contains(t, insideThreads):
		return Set{t[0], insideThreads}
	case t.Includes(Set{"query", "EVENT_COMMAND_EXECUTION_STATUS"}): // all commands go through the same states
		return t.without(func(trait string) bool { return trait == pending || strings.HasPrefix(trait, "of a ") })
	case t[0] == "query": // it moves no pixels, and is answered at once
		return t.without(func(trait string) bool { return trait == pending || isAboutFormat(trait) })
	case t[0] == "timestamps": // the ordinary command is only there to be compared with
		return t.without(func(trait string) bool { return trait == pending || trait == "of a command" })
	case t[0] == "kernel-copy" && !slices.Contains(t, pending): // its code is the same for any memory, and much the same for any 3-vector
		return t.without(func(trait string) bool { return trait == "buffer" || threeVector.MatchString(trait) })
	case slices.Contains(t, besideKernel):
		return Set{t[0], besideKernel}
	case t[0] == "callback":
		return t.without(func(trait string) bool { return strings.HasPrefix(trait, "of a ") || trait == pending })
	case slices.Contains(t, pending):
		return t.inAnyOrder()
	case slices.Contains(t, "of a sub-buffer"):
		return t.overAnyHostData()
	}
	return t
}

// inAnyOrder allows for a race, which keeps neither to one way of ordering commands nor to buffers.
func (t Set) inAnyOrder() Set {
	wider := t.without(func(trait string) bool {
		return trait == "wait-for" || trait == "buffer" || strings.HasPrefix(trait, "sync: ")
	})
	isCommon := slices.Contains([]string{"read", "write", "copy", "fill", "map"}, t[0])
	if isCommon && len(wider) == 2 { // that would leave little to run behind pending commands
		return t
	}
	return wider
}

func isKind(trait string) bool {
	return slices.Contains([]string{"buffer", "image", "SVM", "USM", "rectangle"}, trait)
}

func isAboutFormat(trait string) bool {
	return slices.Contains([]string{"FLOAT", "HALF_FLOAT", "normalised", "sRGB", "under 4 channels", "reordered channels"}, trait)
}

func saysInvalid(trait string) bool { return strings.HasPrefix(trait, invalidPrefix) }

// without keeps the call, and the traits for which unwanted does not hold.
func (t Set) without(unwanted func(string) bool) Set {
	return newSet(t[0], slices.DeleteFunc(slices.Clone(t[1:]), unwanted))
}
