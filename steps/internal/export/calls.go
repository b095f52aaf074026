package export

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/data"
)

// statusOf is an expression that makes a call and gives its status.
func (p *Program) statusOf(c call.Call) code {
	p.version = max(p.version, c.Since)
	p.usesUSM = p.usesUSM || c.Makes != nil && c.Makes.Type == call.SVM && c.Makes.Object.IsUSM()
	args := make([]code, len(c.Args))
	for i, arg := range c.Args {
		args[i] = p.argument(arg)
	}
	made := form("$($)", text(c.Function), list(args...))
	if c.Ends != nil && c.Ends.Type != call.Mapping {
		p.dropVariable(c.Ends)
	}
	_, givesStatus := c.Args[len(c.Args)-1].(call.Status)
	switch {
	case c.SkipIfInvalid != "":
		return form("(status = $, status == CL_INVALID_VALUE ? skip($) : (void)0, status)", made, text(quoted(c.SkipIfInvalid)))
	case c.Void:
		return form("($, CL_SUCCESS)", made)
	case c.Makes == nil:
		return made
	case givesStatus:
		return form("($ = $, status)", p.value(c.Makes), made)
	}
	return form(`(REQUIRE($ = $, "$ returned NULL"), CL_SUCCESS)`, p.value(c.Makes), made, text(c.Function))
}

// value is a handle as OpenCL takes it.
func (p *Program) value(h *call.Handle) code {
	if h.Type == call.Host || h.Type == call.Mapping {
		return form("$.bytes", p.variable(h))
	}
	return p.variable(h)
}

func (p *Program) argument(arg call.Arg) code {
	switch a := arg.(type) {
	case *call.Handle:
		return p.value(a)
	case call.Number:
		return number(int64(a))
	case call.Constant:
		return text(a.Name)
	case call.Context:
		return text("context")
	case call.Device:
		return text(fmt.Sprintf("devices[%d]", a))
	case call.Status:
		return text("&status")
	case call.PointerTo:
		return form("&$", p.value(a.Handle))
	case call.Handles:
		return p.handles(a)
	case call.Sizes:
		return form("V($,$,$)", number(a[0]), number(a[1]), number(a[2]))
	case call.QueueProperties:
		return text("(cl_queue_properties[]){CL_QUEUE_PROPERTIES, $, 0}", a.Flags.Name)
	case call.FittedGroup:
		return p.fittedGroup
	case call.Bytes:
		return p.pointerToBytes(a)
	case call.Struct:
		return p.pointerToStruct(a)
	case call.Address:
		return p.address(a)
	case call.ProgramArg:
		return p.programArgument(a)
	case call.Pitch:
		if a.Slice {
			return form("$.slice_pitch", p.variable(a.Mapping))
		}
		return form("$.pitch", p.variable(a.Mapping))
	case call.PointerToPitch:
		return form("&$", p.argument(call.Pitch(a)))
	}
	panic(fmt.Sprintf("no C for the argument %T", arg))
}

func (p *Program) handles(handles call.Handles) code {
	if len(handles) == 0 {
		return text("NULL")
	}
	values := make([]code, len(handles))
	for i, h := range handles {
		values[i] = p.value(h)
	}
	elementType := cTypes[handles[0].Type].declaration
	if handles[0].Type == call.SVM {
		elementType = "const void *"
	}
	return form("($[]){$}", text(elementType), list(values...))
}

// pointerToBytes spells a pattern's key by its number, which advances evenly from loop to loop.
func (p *Program) pointerToBytes(b call.Bytes) code {
	if b.Pattern == nil {
		return p.bytes(b.Value)
	}
	var words []int64
	for word := range slices.Chunk(b.Value, 4) {
		words = append(words, int64(binary.LittleEndian.Uint32(word)))
	}
	words[0] = int64(uint32(words[0]) - b.Pattern.Key)
	return form("WORDS(KEY($) + $)", number(data.KeyNumber(p.Seed, b.Pattern.Key)), numbers(words...))
}

// pointerToStruct names the members only where it leaves out some that are zero.
func (p *Program) pointerToStruct(s call.Struct) code {
	const mostUnnamed = 2
	var members []code
	for _, field := range s.Fields {
		n, isNumber := field.Value.(call.Number)
		switch {
		case len(s.Fields) <= mostUnnamed:
			members = append(members, p.argument(field.Value))
		case !isNumber || n != 0:
			members = append(members, form(".$ = $", text(field.Name), p.argument(field.Value)))
		}
	}
	return form("&($){$}", text(s.Type), list(members...))
}

func (p *Program) address(a call.Address) code {
	address := p.value(a.Memory)
	if a.Row != 0 || a.Slice != 0 {
		row := p.argument(call.RowPitch(a.Memory))
		slice := p.argument(call.Pitch{Mapping: a.Memory, Slice: true})
		return form("$ + $ + $ * $ + $ * $", address, number(a.Offset), number(a.Row), row, number(a.Slice), slice)
	}
	if a.Offset != 0 {
		return form("$ + $", address, number(a.Offset))
	}
	return address
}

// checked ends the program if a status is an error, or keeps it for the EXPECT that follows.
func (p *Program) checked(status code) code {
	if p.current.When == call.Attempted {
		return form("status = $", status)
	}
	return form("CHECK($)", status)
}

func (p *Program) invoke(a call.Invoke) {
	status := p.statusOf(a.Call)
	if a.Excuse != nil {
		status = form("(status = $, status == $ ? $ : (void)0, status)", status, statusConstant(a.Excused), p.skipIfLacking(a.Excuse))
	}
	if a.Timed {
		p.say(p.timed(p.checked(status)))
	} else {
		p.minor(form("$;", p.checked(status)))
	}
}

func (p *Program) enqueue(a call.Enqueue) {
	slot := number(int64(a.Event.Slot))
	flushed := text("NULL")
	if a.Flush != nil {
		flushed = p.argument(a.Flush.Args[0])
	}
	p.repeats[a.Event.Slot] = a.Repeats
	if p.current.When == call.Always && a.Repeats == 0 {
		p.say(form("ENQUEUE($, $, $, $);", slot, p.row(), flushed, p.statusOf(a.Call)))
		return
	}
	p.say(form("BEGIN($, $); $;", slot, p.row(), p.checked(p.statusOf(a.Call))))
	if a.Repeats > 0 {
		p.mostRepeats = max(p.mostRepeats, a.Repeats)
		p.say(form("for (int n = 0; n < $; n++) { launched[$][n] = event[$]; CHECK($); }", number(a.Repeats), slot, slot, p.statusOf(*a.Repeat)))
	}
	p.minor(form("SUBMIT($, $, CL_SUCCESS);", slot, flushed))
}

// eachEarlierEvent does something with the events that an op's repeats have replaced.
func (p *Program) eachEarlierEvent(event *call.Handle, format string) {
	if repeats := p.repeats[event.Slot]; repeats > 0 {
		earlier := form("launched[$][n]", number(int64(event.Slot)))
		p.minor(form("for (int n = 0; n < $; n++) { $; }", number(repeats), form(format, earlier)))
	}
}

func (p *Program) expect() {
	attempt := p.current.Command.Attempt
	parts := []code{truth(attempt.Accepted)}
	for _, status := range attempt.Codes {
		parts = append(parts, statusConstant(status))
	}
	p.say(form("EXPECT($);", list(parts...)))
}

func statusConstant(status int32) code {
	const lastInVersion12 = -68 // the headers have later codes only for later versions
	if name, known := device.StatusNames()[status]; known && status >= lastInVersion12 {
		return text(name)
	}
	return text(fmt.Sprint(status))
}
