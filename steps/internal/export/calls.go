package export

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/data"
)

// expression is a call with its arguments.
func (p *Program) expression(c call.Call) code {
	p.version = max(p.version, c.Since)
	if strings.HasSuffix(c.Function, "INTEL") {
		p.extensionFunctions[c.Function] = true
	}
	args := make([]code, len(c.Args))
	for i, arg := range c.Args {
		args[i] = p.argument(arg)
	}
	markSizes(c, args)
	if c.Ends != nil && c.Ends.Type != call.Mapping {
		p.dropVariable(c.Ends)
	}
	return form("$($)", text(c.Function), list(args...))
}

// assignment makes a call, and leaves its status in the variable status.
func (p *Program) assignment(c call.Call) code {
	made := p.expression(c)
	if c.Makes != nil {
		return form("$ = $", p.variable(c.Makes), made)
	}
	return form("status = $", made)
}

// statements makes a call and checks it. Each excuse looks at the status first. timed ends a statement.
func (p *Program) statements(c call.Call, timed func(code) code, excuses ...code) code {
	if c.SkipIfInvalid != "" {
		excuses = append(excuses, text("if (status == CL_INVALID_VALUE) SKIP($);", quoted(c.SkipIfInvalid)))
	}
	_, givesStatus := c.Args[len(c.Args)-1].(call.Status)
	switch {
	case c.Void:
		return timed(p.expression(c))
	case c.Makes != nil && !givesStatus:
		return form("$\n"+`if (!$) FAIL("$ returned NULL");`, timed(p.assignment(c)), p.variable(c.Makes), text(c.Function))
	case c.Makes == nil && excuses == nil:
		return timed(p.checked(p.expression(c)))
	}
	return p.thenChecked(timed(p.assignment(c)), excuses...)
}

func untimed(c code) code { return form("$;", c) }

func (p *Program) argument(arg call.Arg) code {
	switch a := arg.(type) {
	case *call.Handle:
		return p.variable(a)
	case call.Number:
		return number(int64(a))
	case call.Constant:
		return text(a.Name)
	case call.Context:
		return text("context")
	case call.Device:
		if a == 0 {
			return text("device")
		}
		return text(fmt.Sprintf("devices[%d]", a))
	case call.Status:
		return text("&status")
	case call.PointerTo:
		return form("&$", p.variable(a.Handle))
	case call.Handles:
		return p.handles(a)
	case call.Sizes:
		return form("(size_t[]){$}", numbers(a[:]...))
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
		return p.pitch(a)
	case call.PointerToPitch:
		return form("&$", p.argument(call.Pitch(a)))
	}
	panic(fmt.Sprintf("no C for the argument %T", arg))
}

// isLongRunOfEvents reports whether a list can be passed as the part of the array of events that it is.
func isLongRunOfEvents(handles call.Handles) bool {
	const shortest = 8
	for i, h := range handles {
		if h.Type != call.Event || h.Slot != handles[0].Slot+i {
			return false
		}
	}
	return len(handles) >= shortest
}

func (p *Program) handles(handles call.Handles) code {
	if len(handles) == 0 {
		return text("NULL")
	}
	if len(handles) == 1 && handles[0].Type != call.SVM || isLongRunOfEvents(handles) {
		return form("&$", p.variable(handles[0]))
	}
	values := make([]code, len(handles))
	for i, h := range handles {
		values[i] = p.variable(h)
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
	return form("(uint32_t[]){KEY($) + $}", number(data.KeyNumber(p.Seed, b.Pattern.Key)), numbers(words...))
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
	address := p.variable(a.Memory)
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

// checked ends the program if a status is an error, or keeps it for the Expect that follows.
func (p *Program) checked(status code) code {
	if p.current.When == call.Attempted {
		return form("status = $", status)
	}
	return form("CHECK($)", status)
}

// thenChecked is the same for a statement that has set the variable status, and those that look at it first.
func (p *Program) thenChecked(statements code, excuses ...code) code {
	for _, excuse := range excuses {
		statements = form("$\n$", statements, excuse)
	}
	if p.current.When == call.Attempted {
		return statements
	}
	return form("$\nCHECK(status);", statements)
}

func (p *Program) invoke(a call.Invoke) {
	var excuses []code
	if a.Excuse != nil {
		excuses = append(excuses, form("if (status == $) $;", statusConstant(a.Excused), p.skipIfLacking(a.Excuse)))
	}
	if a.Timed {
		p.say(p.statements(a.Call, p.timed, excuses...))
	} else {
		p.minor(p.statements(a.Call, untimed, excuses...))
	}
}

// expect judges the status of an attempt. The steps after it count on its success, or on its failure.
func (p *Program) expect() {
	attempt := p.current.Command.Attempt
	var differences, names []string
	for _, status := range attempt.Codes {
		names = append(names, statusConstant(status).text)
		differences = append(differences, "status != "+statusConstant(status).text)
	}
	p.say(text(`if ($) FAIL("status is %d, expected $", status);`, strings.Join(differences, " && "), strings.Join(names, " or ")))
	if attempt.Accepted && len(attempt.Codes) > 1 {
		p.checkDueGuards()
		p.minor(text("if (status != CL_SUCCESS) {\n    puts(\"PASS, as far as it goes\");\n    exit(0);\n}"))
	}
}

func statusConstant(status int32) code {
	const lastInVersion12 = -68 // the headers have later codes only for later versions
	if name, known := device.StatusNames()[status]; known && status >= lastInVersion12 {
		return text(name)
	}
	return text(fmt.Sprint(status))
}
