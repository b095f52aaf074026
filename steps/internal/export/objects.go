package export

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

func (p *Program) allocate(o *command.Object) {
	held, reused, evicted := p.spare.Take(o)
	for _, spare := range evicted {
		p.free(spare)
	}
	if !reused {
		held = p.newVariable(o)
	}
	switch p.objects[o] = held; {
	case reused:
	case o.Kind == command.Host && o.IsScratch():
		p.minor(form("$ = allocate($, 4096, 0, 1);", held.code, number(o.Size())))
	case o.Kind == command.Host:
		p.say(form("$ = allocate($, $);", held.code, numbers(o.Size(), max(o.Align, 4096), o.Misalign), truth(!o.Untouched)))
	case o.Kind == command.SVM:
		p.usesSVM = true
		p.say(p.timed(form(`REQUIRE($ = clSVMAlloc(context, $, $, 0), "clSVMAlloc returned NULL")`, held.code, memFlags(o.Flags), number(o.Size()))))
	case !p.call(form("($ = $, status)", held.code, p.creation(o))):
		p.minor(form("if (!status) CHECK(clReleaseMemObject($));", held.code))
		p.drop(held)
	case o.Flags.Any(device.UseHostPtr) && o.Backing != nil:
		p.features["WITH_LOANS"] = ""
		p.minor(form("lend($, $);", p.objects[o.Backing].code, held.code))
	}
}

// creation is the call that creates a buffer or an image.
func (p *Program) creation(o *command.Object) code {
	flags, host := memFlags(o.Flags&^o.Inherited), text("NULL")
	if o.Backing != nil {
		host = form("$.bytes", p.objects[o.Backing].code)
	}
	switch {
	case o.Kind == command.Buffer && o.Parent != nil:
		return form("clCreateSubBuffer($, $, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){$}, &status)", p.objects[o.Parent].code, flags, numbers(o.Offset, o.Size()))
	case o.Kind == command.Buffer:
		return form("clCreateBuffer(context, $, $, $, &status)", flags, number(o.Size()), host)
	}
	kind, format := "CL_MEM_OBJECT_IMAGE"+strings.ToUpper(strings.ReplaceAll(o.Type.String(), "-", "_")), imageFormat(o.Format.Format)
	access := o.Flags & (device.ReadOnly | device.WriteOnly)
	if access == 0 {
		access = device.ReadWrite
	}
	if need := form("need_format($, $, $);", memFlags(access), text(kind), text(format)); !p.attempting && p.constants[need.text] == "" {
		p.constants[need.text] = "asked"
		p.say(need)
	}
	description := text(kind)
	for axis, field := range [...][]string{{"width", "height"}, {"width", "height", "depth"}, {"width", "height", "array_size"}, {"width"}, {"width", "array_size"}, {"width"}}[o.Type] {
		description = form("$, .image_$ = $", description, text(field), number(o.Extent[axis]))
	}
	if o.Pitch != [2]int64{} {
		description = form("$, .image_row_pitch = $, .image_slice_pitch = $", description, number(o.Pitch[0]), number(o.Pitch[1]))
	}
	if o.Parent != nil {
		description = form("$, .buffer = $", description, p.objects[o.Parent].code)
	}
	return form("clCreateImage(context, $, &(cl_image_format){$}, &(cl_image_desc){$}, $, &status)", flags, text(format), description, host)
}

// imageFormat names what the headers of OpenCL 1.2 have, and numbers the rest.
func imageFormat(f device.Format) string {
	order, channel, codes := "CL_"+f.Order, "CL_"+f.Type, f.Codes()
	if codes[0] > 0x10BC {
		order = fmt.Sprintf("%#X /* %s */", codes[0], order)
	}
	if codes[1] > 0x10DE {
		channel = fmt.Sprintf("%#X /* %s */", codes[1], channel)
	}
	return order + ", " + channel
}

func memFlags(flags device.MemFlags) code {
	if flags == 0 {
		return text("0")
	}
	names := strings.Split(flags.String(), "|")
	for i, name := range names {
		if name == device.ImmutableEXT.String() {
			names[i] = "0x40 /* CL_MEM_IMMUTABLE_EXT, or AMD's CL_MEM_USE_PERSISTENT_MEM_AMD */"
		} else if !strings.HasPrefix(name, "0x") {
			names[i] = "CL_MEM_" + name
		}
	}
	return text(strings.Join(names, " | "))
}

func (p *Program) release(o *command.Object) {
	held := p.objects[o]
	delete(p.objects, o)
	if !o.IsScratch() {
		p.free(held)
		return
	}
	for _, spare := range p.spare.Keep(o, held) {
		p.free(spare)
	}
}

func (p *Program) free(held variable) {
	switch p.drop(held); held.object.Kind {
	case command.Host:
		p.minor(form("FREE($);", held.code))
	case command.SVM:
		p.catchUp(nil)
		p.releaseCall("(clSVMFree(context, $), CL_SUCCESS)", held.code, kindTypes[command.SVM])
	default:
		p.releaseCall("clReleaseMemObject($)", held.code, "cl_mem")
	}
}

// releaseCall puts off a release of clplan's own while a user event is unset.
func (p *Program) releaseCall(format string, handle code, cType string) {
	switch name := p.current.Row.Call; {
	case name == "clSVMFree" || strings.HasPrefix(name, "clRelease"):
		p.call(form(format, handle))
	case len(p.unset) == 0:
		p.minor(form("CHECK($);", form(format, handle)))
	default:
		kept := p.name("held", strings.TrimPrefix(cType, "cl_"), cType) // by then the variable may hold something else
		p.minor(form("$ = $;", text(kept), handle))
		p.held = append(p.held, heldRelease{kept, text("CHECK("+format+");", kept)})
	}
}

// borrow lends a scratch object to use.
func (p *Program) borrow(kind command.Kind, size int64, use func(*command.Object)) {
	object, current := command.Scratch(kind, size), p.current
	p.current = &command.Command{Step: current.Step}
	p.allocate(object)
	use(object)
	p.release(object)
	p.current = current
}
