package capture

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/data"
)

type kernel struct {
	name       string
	program    *program
	built      *thing
	parameters []parameter
	indirect   []*object
}

// The address spaces of parameters. A driver that does not tell gives none of them.
const (
	globalSpace   = 0x119B
	constantSpace = 0x119D
	privateSpace  = 0x119E
)

type parameter struct {
	name     string
	space    uint64
	mayWrite bool
	// valueType is the parameter's, or what it points to.
	valueType data.Type
	// argument is the text of its latest argument. That has a placeholder if it is an object.
	argument string
	object   *object
}

func (c *converter) addKernel(k *call, e entry) {
	if original := c.kernels[k.word("kernel")]; original != nil {
		clone := *original
		clone.parameters = slices.Clone(original.parameters)
		c.kernels[e.word("handle")] = &clone
		return
	}
	p := c.program(k.word("program"))
	made := &kernel{name: c.files.text(e.blob("name")), program: p, built: p.name()}
	made.parameters = slices.Repeat([]parameter{{mayWrite: true}}, int(min(e.word("count"), 1<<16)))
	c.kernels[e.word("handle")] = made
}

func (c *converter) addParameter(e entry) {
	made := c.kernels[e.word("handle")]
	if made == nil || e.word("index") >= uint64(len(made.parameters)) {
		return
	}
	p := &made.parameters[e.word("index")]
	p.name = identifier(c.files.text(e.blob("name")))
	p.space = e.word("space")
	p.mayWrite = e.word("may-write") != 0
	p.valueType = c.typeNamed(made.program, c.files.text(e.blob("type")))
}

func (c *converter) setArgument(k *call) {
	target := c.kernels[k.word("kernel")]
	if target == nil || k.status() != 0 || k.word("index") >= uint64(len(target.parameters)) {
		return
	}
	p := &target.parameters[k.word("index")]
	p.object = nil
	if k.has("pointer") {
		c.setPointer(p, k.word("pointer"))
		return
	}
	value := c.files.bytes(k.blob("value"))
	isPointer := p.space == globalSpace || p.space == constantSpace
	var handle uint64
	if len(value) == 8 {
		handle = binary.LittleEndian.Uint64(value)
	}
	switch {
	case isPointer && handle == 0:
		p.argument = "null"
	case isPointer || p.space != privateSpace && c.objects[handle] != nil:
		p.argument = placeholder
		p.object = c.object(handle)
	case !k.has("value"):
		p.argument = fmt.Sprintf("{local: %d}", k.word("bytes"))
	case p.valueType.Name == "" && handle != 0 && c.samplers[handle] != "":
		p.argument = c.samplers[handle]
	case p.valueType.Name == "" && handle != 0 && c.queues[handle] != nil:
		p.argument = placeholder
		p.object = c.object(0)
	default:
		p.argument = valueText(value, p.valueType)
	}
}

func (c *converter) setPointer(p *parameter, pointer uint64) {
	if pointer == 0 {
		p.argument = "null"
		return
	}
	p.object = c.allocationAt(pointer)
	p.argument = placeholder
	if p.object.address != 0 && pointer != p.object.address {
		p.argument = fmt.Sprintf("{object: %s, offset: %d}", placeholder, pointer-p.object.address)
	}
}

func (c *converter) setExecInfo(k *call) {
	const svmPointers, usmPointers = 0x11B6, 0x4203
	target := c.kernels[k.word("kernel")]
	value := c.files.bytes(k.blob("value"))
	switch name := k.word("name"); {
	case target == nil || k.status() != 0:
	case name == svmPointers || name == usmPointers:
		target.indirect = nil
		for pointer := range slices.Chunk(value[:len(value)&^7], 8) {
			target.indirect = append(target.indirect, c.allocationAt(binary.LittleEndian.Uint64(pointer)))
		}
	case slices.Max(append(value, 0)) != 0:
		c.notes.add(k.kind, nil, "a plan can name only the memory that a kernel uses indirectly, so the replay's kernel lacks this setting")
	}
}

func (c *converter) launch(k *call) {
	s := c.enqueue(k, "kernel")
	launched := c.kernels[k.word("kernel")]
	if launched == nil {
		c.leaveOut(s, "its kernel was not recorded")
		return
	}
	s.kernel = launched.name
	launched.nameItsProgram()
	s.setName("program", launched.built).set("name", nameText(launched.name))
	var arguments []string
	var passed, written, indirect []*thing
	use := func(o *object, mayWrite bool) {
		if mayWrite && !o.flags.Any(device.ReadOnly) && !slices.Contains(written, &o.thing) {
			written = append(written, &o.thing)
		}
		if o.holdsAddresses {
			c.leaveOut(s, "its memory holds addresses among other data, which a plan cannot say")
		}
	}
	for _, p := range launched.parameters {
		arguments = append(arguments, cmp.Or(p.argument, "unset"))
		if p.argument == "" {
			c.leaveOut(s, "an argument was not set")
		}
		if p.object != nil {
			p.object.learnFrom(p)
			passed = append(passed, &p.object.thing)
			use(p.object, p.mayWrite)
		}
	}
	for _, o := range launched.indirect {
		indirect = append(indirect, &o.thing)
		use(o, true)
	}
	s.set("args", "["+strings.Join(arguments, ", ")+"]", passed...)
	global := k.list("global")
	if k.kind == "clEnqueueTask" {
		s.set("global", "[1]").set("local", "[1]")
	} else {
		s.set("global", listText(global)).setList("local", k.list("local")...).setList("offset", k.list("offset")...)
	}
	if indirect != nil {
		s.setNames("indirect", indirect)
	}
	s.setNames("writes", written)
	k.onSuccess = func() {
		if k.returned.has("gated") {
			c.notes.add(k.kind, s, "a user event was unset, so the launch has no snapshot")
		}
	}
}

// nameItsProgram names a program and its file after the first kernel that is launched from it.
func (k *kernel) nameItsProgram() {
	if k.built.hint == "" {
		k.built.hint = identifier(k.name)
	}
	if source := k.program.source; source != nil && source.hint == "" {
		source.hint = identifier(k.name)
	}
}

// learnFrom takes an object's name and the type of its numbers from a parameter that it is passed to.
func (o *object) learnFrom(p parameter) {
	if o.hint == "" && o.kind != unknownKind {
		o.hint = p.name
	}
	scalar := scalarOf(p.valueType)
	o.firstType = cmp.Or(o.firstType, scalar)
	if p.mayWrite || o.lastType.Name == "" {
		o.lastType = scalar
	}
}

func scalarOf(t data.Type) data.Type {
	scalar, _ := basicType(strings.TrimRight(t.Name, "0123456789"))
	return scalar
}

func (c *converter) addSnapshot(k *call, e entry) {
	o := c.objects[e.word("handle")]
	if o == nil {
		o = c.allocationAt(e.word("handle"))
	}
	if !e.has("data") {
		c.notes.add(k.kind, k.step, "the driver did not let an object be read after the launch, so that has no snapshot")
		return
	}
	k.step.sync = syncWait
	last := c.steps[len(c.steps)-1]
	if o.holdsAddresses || last.verb == "verify" && last.object == o {
		return
	}
	check := c.addCheck("verify", o, e.blob("data")).setName("object", &o.thing)
	check.kernel = k.step.kernel
	check.after = k.step
}
