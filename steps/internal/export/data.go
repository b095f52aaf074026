package export

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// content is an expression for what some bytes should hold.
func (p *Program) content(content shadow.Content) code {
	if s, ok := firstSource(content).(data.Pattern); ok && s.SpecialValueMask == 0 {
		return form("PATTERN($)", number(data.KeyNumber(p.Seed, s.Key)))
	}
	var parts []code
	for _, piece := range piecesOf(content) {
		fields := p.source(piece.Source)
		if len(content) > 1 {
			fields = form("$, .offset = $, .length = $", fields, number(piece.Offset), number(piece.Length))
		}
		if piece.Position != 0 {
			fields = form("$, .position = $", fields, number(piece.Position))
		}
		if piece.more > 0 {
			fields = form("$, .count = $, .step = $, .stride = $", fields, number(piece.more), number(piece.step), number(piece.stride))
		}
		parts = append(parts, form("{$}", fields))
	}
	if parts == nil {
		return text("DATA({.make = NULL})")
	}
	return form("DATA($)", list(parts...))
}

// firstSource is the source that content is the start of, if it is that.
func firstSource(content shadow.Content) data.Source {
	if len(content) == 1 && content[0].Position == 0 {
		return content[0].Source
	}
	return nil
}

func (p *Program) source(source data.Source) code {
	switch s := source.(type) {
	case data.Pattern:
		fields := form("pattern, .number = $", number(data.KeyNumber(p.Seed, s.Key)))
		if s.SpecialValueMask == 0 {
			return fields
		}
		p.features["WITH_SPECIAL_VALUE_MASK"] = ""
		return form("$, .special_value_mask = $", fields, text(fmt.Sprintf("%#x", s.SpecialValueMask)))
	case *data.Repeated:
		p.features["WITH_BYTES"] = ""
		unit := make([]byte, s.Period())
		s.Fill(unit, 0)
		return form("repeat, .bytes = $, .period = $", p.bytes(unit), number(s.Period()))
	case *command.PointerTable:
		return p.pointerSource(s)
	case *data.Sequence:
		p.features["WITH_SEQUENCE"] = ""
		fields := form("sequence, .size = $, .lanes = $, .is_random = $, .number = $",
			number(s.Element.ScalarSize), number(s.Element.Lanes), truth(s.Random), number(int64(s.Key)))
		if s.Element.Class == data.Float {
			return form("$, .is_float = 1, .x = $, .y = $", fields, float(s.Floats[0]), float(s.Floats[1]))
		}
		return form("$, .first = $, .second = $", fields, number(int64(s.Ints[0])), number(int64(s.Ints[1])))
	case *data.Window:
		return text(".make = from_peer")
	case pixel.TolerantSource:
		return form("$, $", p.source(pixel.Strict(s)), p.toleranceFields(s))
	}
	panic(fmt.Sprintf("no C for the source %T", source))
}

// toleranceFields lists the rules of all the images and kernels that the bytes went through.
func (p *Program) toleranceFields(l pixel.TolerantSource) code {
	p.features["WITH_LOOSE"] = ""
	var rules []code
	for _, layer := range pixel.Layers(l) {
		low := binary.LittleEndian.Uint64(layer.Padding[:8])
		high := binary.LittleEndian.Uint64(layer.Padding[8:])
		rules = append(rules, form("{.size = $, .phase = $, .lane = $, .leeway = $, .padding = $}", number(layer.Size), number(layer.Phase),
			number(layer.Lane), number(int64(layer.Leeway)), text(fmt.Sprintf("{%#xu, %#xu}", low, high))))
	}
	return form(".rules = RULES($)", list(rules...))
}

func truth(b bool) code { return text(map[bool]string{false: "0", true: "1"}[b]) }

func float(f float64) code {
	switch {
	case math.IsNaN(f):
		return text("(0.0 / 0.0)")
	case math.IsInf(f, 0):
		return text(fmt.Sprintf("(%.1f / 0.0)", math.Copysign(1, f)))
	case f > 0 && f < 1<<40 && f == math.Trunc(f):
		return number(int64(f))
	}
	return text(strconv.FormatFloat(f, 'e', -1, 64))
}

// bytes is a pointer to them. Short ones are written in place, as little-endian words.
func (p *Program) bytes(value []byte) code {
	const longestInPlace = 256
	var words []int64
	for word := range slices.Chunk(value, 4) {
		words = append(words, int64(binary.LittleEndian.Uint32(append(slices.Clip(word), 0, 0, 0))))
	}
	if len(value) <= longestInPlace {
		return form("(uint32_t[]){$}", numbers(words...))
	}
	p.size += len(words)
	if p.size > maxSize {
		return text("NULL")
	}
	name := p.constants[string(value)]
	if name == "" {
		name = fmt.Sprintf("bytes_%d", len(p.constants))
		p.constants[string(value)] = name
		p.declarations += fmt.Sprintf("static const uint32_t %s[] = {%s};\n", name, numbers(words...).spelled())
	}
	return text(name)
}

// compare checks bytes on the host that lie offset bytes into what a check covers.
func (p *Program) compare(at code, want command.Expectation, offset int64) code {
	if want.Content == nil {
		return form("add_to_crc($)", at)
	}
	check := form("COMPARE($, $, $)", at, p.content(want.Content), number(offset))
	if want.Exact() {
		return check
	}
	p.features["WITH_TOLERANCE"] = ""
	t := want.Type
	fields := form(".size = $, .lanes = $, .is_float = $, .is_signed = $, .ulp = $, .abs = $, .rel = $", number(t.ScalarSize), number(t.Lanes),
		truth(t.Class == data.Float), truth(t.Class == data.Signed), number(int64(want.ULP)), float(want.Abs), float(want.Rel))
	return form("tolerance = (struct tolerance){$}, $, tolerance.size = 0", fields, check)
}
