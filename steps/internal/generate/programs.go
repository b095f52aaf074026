package generate

import (
	"strings"

	"github.com/clplan/clplan/steps/internal/edit"
)

// Every program comes from these few texts, so that a driver's own cache can serve most builds.
const (
	lineHeader = "uint line(uint first, uint step, uint at);\n"
	lineSource = "uint line(uint first, uint step, uint at) { return first + step * at; }\n"
	mainSource = `#include "line.h"
kernel void up(global uint *out, uint first, uint step) { out[get_global_id(0)] = line(first, step, get_global_id(0)); }
kernel void down(global uint *out, uint first, uint step) { out[get_global_id(0)] = line(first, -step, get_global_id(0)); }
`
	reverseModule = "bundled:programs/reverse.spv"
)

// itemsInGroup is fixed, since some drivers build a kernel again for each size.
const itemsInGroup = 4

// hasPrograms holds for few plans, because clplan makes the calls of a build every time.
func (b *builder) hasPrograms(number int) bool {
	const period, first = 200, 30
	return b.Device.Properties.Bools["compiler_available"] && b.allows("build") && (len(b.Verbs) > 0 || number%period == first)
}

// buildAndLaunch makes a program by one of the routes that the device has, and checks what a kernel of it writes.
func (b *builder) buildAndLaunch() {
	if b.Device.Properties.Numbers["max_work_group_size"] < itemsInGroup {
		return
	}
	links := b.Device.Properties.Bools["linker_available"] && b.chance(50)
	takesModule := strings.Contains(b.Device.Properties.Texts["il_version"], "SPIR-V_1.0") && b.Device.Properties.Numbers["address_bits"] == 64
	launch := b.launchLine
	var program string
	switch {
	case takesModule && b.chance(20):
		launch = b.launchReverse
		program = b.build(edit.Map("il", edit.Text(reverseModule)), links)
		if links {
			program = b.link(edit.Node{}, program)
		}
	case links:
		program = b.linkedFromSources()
	default:
		program = b.build(withHeader(mainSource, lineSource), false)
	}
	if b.allows("query") && b.chance(50) {
		b.queryOf(handle{program, []string{"PROGRAM_"}})
	}
	launch(program)
}

func withHeader(source, header string) edit.Node {
	return edit.Map("source", edit.Text(source)).With("headers", edit.Map("line.h", edit.Text(header)))
}

func (b *builder) linkedFromSources() string {
	part := b.build(edit.Map("source", edit.Text(lineSource)), true)
	if b.chance(30) {
		part = b.link(edit.Text("-create-library"), part)
	}
	main := b.build(withHeader(mainSource, lineHeader), true)
	return b.link(edit.Node{}, pick(b, []string{part, main}, []string{main, part})...)
}

// build adds a program, which sometimes goes through its binary, and returns its name.
func (b *builder) build(args edit.Node, compileOnly bool) string {
	if compileOnly {
		args = args.With("compile-only", edit.Text("true"))
	}
	name := b.addProgram(args)
	if b.chance(25) {
		loaded := b.addProgram(edit.Map("binary-of", edit.Text(name)))
		b.releaseInputs(name)
		return loaded
	}
	return name
}

func (b *builder) addProgram(args edit.Node) string {
	name := b.newName("program")
	named := edit.Map("name", edit.Text(name))
	for i, key := range args.Keys {
		named = named.With(key, args.Items[i])
	}
	b.add(edit.Map("build", named))
	return name
}

func (b *builder) link(options edit.Node, inputs ...string) string {
	name := b.build(edit.Map("link", edit.Texts(inputs...)).With("options", options), false)
	b.releaseInputs(inputs...)
	return name
}

// releaseInputs tests that a program does not need those that it was made from.
func (b *builder) releaseInputs(names ...string) {
	for _, name := range names {
		if b.allows("release") && b.chance(40) {
			b.add(edit.Map("release", edit.Text(name)))
		}
	}
}

func uintArg(n int64) edit.Node {
	return edit.Map("type", edit.Text("uint")).With("value", edit.Int(n))
}

func uintRamp(first, step int64) edit.Node {
	return edit.Map("ramp", edit.Ints(first, step)).With("type", edit.Text("uint"))
}

// uintBuffer adds a plain buffer for so many numbers.
func (b *builder) uintBuffer(count int64, data edit.Node) *object {
	o := b.newObject("buffer", buffer, 4*count)
	b.add(edit.Map("create-buffer", o.named("name").With("size", edit.Int(o.extent[0])).With("data", data)))
	b.objects = append(b.objects, o)
	return o
}

// launchProgram may release the program while its kernel is pending.
func (b *builder) launchProgram(program, kernel string, args []edit.Node, out *object, want edit.Node, reads ...access) {
	step := edit.Map("program", edit.Text(program)).With("name", edit.Text(kernel)).With("args", edit.List(args...)).
		With("writes", edit.Texts(out.name)).With("global", edit.Int(out.extent[0]/4)).With("local", edit.Int(itemsInGroup))
	b.enqueue("kernel", step, false, append(reads, writing(out))...)
	if b.allows("release") && b.chance(25) {
		b.add(edit.Map("release", edit.Text(program)))
	} else {
		b.programs = append(b.programs, program)
	}
	b.verify(out, out.named("object").With("want", want))
}

func (b *builder) launchLine(program string) {
	first := b.between(1000, 9999)
	step := b.between(1, 9)
	out := b.uintBuffer(itemsInGroup*b.length(20), edit.Pattern)
	args := []edit.Node{edit.Text(out.name), uintArg(first), uintArg(step)}
	if b.chance(50) {
		b.launchProgram(program, "up", args, out, uintRamp(first, step))
	} else {
		b.launchProgram(program, "down", args, out, uintRamp(first, -step))
	}
}

// launchReverse runs one work-group of the bundled module, which adds 100 to its input, reversed and scaled.
func (b *builder) launchReverse(program string) {
	factor := b.between(1, 9)
	in := b.uintBuffer(itemsInGroup, uintRamp(itemsInGroup-1, -1))
	out := b.uintBuffer(itemsInGroup, edit.Pattern)
	args := []edit.Node{edit.Text(in.name), edit.Text(out.name), edit.Map("local", edit.Int(4*itemsInGroup)), uintArg(factor)}
	b.launchProgram(program, "reverse", args, out, uintRamp(100, factor), reading(in))
}
