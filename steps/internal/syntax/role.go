package syntax

// Role says what an argument's value means. The zero Role means that none was given.
type Role int

// The roles. Where a role names something, the value is a name, or a list with names among its items.
const (
	// Makes is a new name: name in the create verbs, as in map, create-event's operand, and the modifier id.
	Makes Role = iota + 1
	// Reads names an object whose contents the step only reads: from, verify's object, and same-as.
	Reads
	// Writes names an object whose contents the step only writes: to.
	Writes
	// Uses names something that the step may read, change or end: map's object, kernel's args and writes,
	// and the operands of unmap, release and set-event.
	Uses
	// Parent names the object that a new one is a view of: of.
	Parent
	// Backing names the host memory that a new object is made from: host in create-buffer and create-image.
	Backing
	// NamesQueue names a queue: the modifier queue, and the operands of flush, finish and barrier.
	NamesQueue
	// NamesEvents names events to wait for: the modifier wait-for, and wait's operand.
	NamesEvents

	// Origin is the start of a place, with a number for each dimension: origin, from-origin and to-origin.
	Origin
	// Region is the extent of a place, with a number for each dimension: region.
	Region
	// Shape is the extent of a new image: create-image's size.
	Shape
	// Offset is a start in bytes: offset (but not kernel's), from-offset, to-offset and misalign.
	Offset
	// Size is a number of bytes: every size but create-image's.
	Size
	// Pitch is the row and slice pitch of one of the plan's objects: from-pitch, to-pitch, and pitch in
	// create-image, copy and verify.
	Pitch
	// StagingPitch is the row and slice pitch of clplan's own memory: pitch in read and write.
	StagingPitch
	// Count says how often something is done: passes, launches, and the modifier repeat.
	Count

	// Format is an image's ORDER/TYPE: format.
	Format
	// ImageType is 2d, 3d and so on: create-image's type.
	ImageType
	// Flags is a list of flags: flags.
	Flags
	// Data is what the step puts in an object: data.
	Data
	// Want is a result that the plan's author promises: want.
	Want
	// Source is code that clplan cannot see into, and in which a dollar is plain: kernel's source.
	Source
	// SourceFile is the path of a file that stands for the verb's Source: kernel's file.
	SourceFile
	// File is any other path, relative to the plan: data's file.
	File
	// Steps is a list of steps, or a list of such lists: overlap's device and host, and the operands of group
	// and threads. It is not expanded with the other arguments.
	Steps
	// Option is any other setting, which a reducer can only leave out: access, align, touch, out-of-order,
	// profiling, create-queue's device, serial, global, local, options, and kernel's name, defines and offset.
	Option

	// Label is the modifier label.
	Label
	// Condition is the modifier if.
	Condition
	// Sync is the modifier sync.
	Sync
	// Expect is the modifier expect.
	Expect
	// Budget is a limit on time: the fields min-rate and max-time of expect.
	Budget
)

// Kind is what a name stands for.
type Kind string

// The kinds of things that steps make.
const (
	Image      Kind = "image"
	Buffer     Kind = "buffer"
	SVM        Kind = "SVM"
	HostMemory Kind = "host memory"
	Mapping    Kind = "mapping"
	Queue      Kind = "queue"
	Event      Kind = "event"
	Program    Kind = "program"
)
