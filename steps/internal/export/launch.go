package export

import (
	"encoding/binary"
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// kernel builds a kernel the first time that it is asked for, and names it.
func (p *Program) kernel(k command.Kernel, bundled bool) code {
	k.Origin = nil
	if name, built := p.kernels[k]; built {
		return text(name)
	}
	key := [2]string{k.Source, k.Options}
	program, built := p.programs[key]
	if !built {
		program = p.name("built", "program", "cl_program")
		source := fmt.Sprintf("source_%d", len(p.constants))
		p.constants[source], p.declarations = source, p.declarations+sourceLiteral(source, k.Source, bundled)
		p.say(form("$;", p.checked(text("build(&$, $, $)", program, source, quoted(k.Options)))))
	}
	name := p.name(k.Name, "kernel", "cl_kernel")
	p.say(form("$;", p.checked(text("($ = clCreateKernel($, $, &status), status)", name, program, quoted(k.Name)))))
	// What a call that is to be refused has built cannot be counted on.
	if !p.attempting || p.current.Attempt.Accepted {
		p.programs[key], p.kernels[k] = program, name
	}
	return text(name)
}

func (p *Program) launch(l command.Launch) {
	kernel := p.kernel(l.Kernel, l.Bundled)
	p.label()
	for i, arg := range l.Args {
		p.setArgument(kernel, i, arg)
	}
	r, offset, local := l.Range, text("NULL"), text("NULL")
	if r.Offset != [3]int64{} {
		offset = vector(r.Offset)
	}
	on := text("devices[$]", fmt.Sprint(l.Op.Queue.Device))
	if !l.Bundled && !p.attempting {
		p.minor(form("need_local_memory($, $);", kernel, on))
	}
	if l.MayRequireGroup && r.Local == [3]int64{} {
		local = text("required_group")
		p.minor(form("find_required($, $);", kernel, on))
	} else if l.Shrink {
		local = text("group")
		p.minor(form("fit($, $, $);", kernel, on, vector(r.Local)))
	} else if r.Local != [3]int64{} {
		if local = vector(r.Local); !p.attempting {
			p.minor(form("need_group($, $, $);", kernel, on, local))
		}
	}
	call := func(tail code) code {
		return form("clEnqueueNDRangeKernel($, $, $, $, $, $, $)", p.queue(l.Op.Queue), kernel, number(int64(r.Dimensions)), offset, vector(r.Global), local, tail)
	}
	p.enqueue(l.Op, func(tail code) code {
		own := p.ops[l.Op]
		if l.Times == 1 || p.attempting {
			return call(tail)
		}
		own.launches, p.mostLaunches = l.Times-1, max(p.mostLaunches, l.Times-1)
		slot, waits := number(own.slot), p.waitList(l.Op.After)
		p.say(form("BEGIN($, $); CHECK($);", slot, p.row(), call(form("$, &launched[$][0]", waits, slot))))
		if l.Op.Queue.OutOfOrder { // side by side, the launches would race
			waits, tail = form("1, &launched[$][n - 1]", slot), form("1, &launched[$][$], &$", slot, number(own.launches-1), p.event(l.Op))
		}
		p.say(form("for (int n = 1; n < $; n++) { CHECK($); }", number(own.launches), call(form("$, &launched[$][n]", waits, slot))))
		return call(tail)
	})
}

// eachLaunch does something with the event of each launch before an op's last.
func (p *Program) eachLaunch(own *op, format string) {
	if own.launches > 0 {
		p.minor(form("for (int n = 0; n < $; n++) { $; }", number(own.launches), form(format, form("launched[$][n]", number(own.slot)))))
	}
}

func (p *Program) setArgument(kernel code, i int, arg command.Arg) {
	index, value := text(fmt.Sprint(i)), text("sizeof(cl_mem), NULL")
	switch {
	case arg.Object != nil && arg.Object.Kind == command.SVM:
		p.minor(form("$;", p.checked(form("clSetKernelArgSVMPointer($, $, $)", kernel, index, p.objects[arg.Object].code))))
		return
	case arg.Object != nil:
		value = form("sizeof(cl_mem), &$", p.objects[arg.Object].code)
	case arg.Pattern != nil:
		word := func(i int) int64 { return int64(binary.LittleEndian.Uint32(arg.Value[4*i:])) }
		value = form("16, WORDS(KEY($) + $)", number(data.KeyNumber(p.Seed, arg.Pattern.Key)), numbers(int64(uint32(word(0))-arg.Pattern.Key), word(1), word(2), word(3)))
	case arg.Value != nil:
		value = list(number(int64(len(arg.Value))), p.bytes(arg.Value))
	case arg.IsLocal:
		value = form("$, NULL", number(arg.Local))
	case arg.Sampler != nil:
		if s := *arg.Sampler; p.samplers[s] == "" {
			p.samplers[s] = p.name("the", "sampler", "cl_sampler")
			p.say(form("CHECK(($ = clCreateSampler(context, $, $, &status), status));", text(p.samplers[s]), truth(s.Normalized), text(fmt.Sprintf("%#x, %#x", s.Addressing, s.Filter))))
		}
		value = text("sizeof(cl_sampler), &$", p.samplers[*arg.Sampler])
	}
	if p.attempting {
		p.say(form("$;", p.checked(form("clSetKernelArg($, $, $)", kernel, index, value))))
	} else {
		p.minor(form("ARG($, $, $);", kernel, index, value))
	}
}
