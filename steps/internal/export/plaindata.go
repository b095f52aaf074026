package export

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// This file writes and checks simple data with a for loop, where the rest needs the generators in c/data.c.
// Simple data is a constant byte, a ramp of bytes or of words, or few enough to list.

const (
	longestRamp   = 1 << 20
	longestListed = 64
	// Beyond this many kinds, a repeated step would not roll into a loop.
	mostPlainData = 12
)

func (p *Program) storePlainly(a call.Store) bool {
	value, isPlain := p.plainByte(a.To, a.Data, a.Offset)
	if isPlain {
		p.sayHostWork(form("$ $ = $;", eachByte(a.To), p.byteAt(a.To), value))
	}
	return isPlain
}

func (p *Program) poisonPlainly(a call.Poison) bool {
	value, isPlain := p.plainByte(a.At, a.Want, a.Offset)
	if isPlain {
		p.sayHostWork(form("$ $ = 255 - $; // poison", eachByte(a.At), p.byteAt(a.At), bracketed(value)))
	}
	return isPlain
}

func (p *Program) comparePlainly(a call.Compare) bool {
	if !a.Want.Exact() {
		return false
	}
	value, isPlain := p.plainByte(a.At, a.Want.Content, a.Offset)
	if isPlain {
		got := p.byteAt(a.At)
		check := form(`if ($ != $) FAIL("byte %d is %d, expected %d", i, $, $);`, got, value, got, value)
		p.sayHostWork(form("$\n$", eachByte(a.At), check.indented()))
	}
	return isPlain
}

func eachByte(at call.Rows) code { return text(fmt.Sprintf("for (int i = 0; i < %d; i++)", at.Size())) }

func bracketed(c code) code {
	if strings.Contains(c.text, " ") {
		return form("($)", c)
	}
	return c
}

// byteAt is the i-th byte of some rows.
func (p *Program) byteAt(at call.Rows) code {
	span := at.Span()
	pitch := number(span.Pitch)
	slicePitch := number(span.SlicePitch)
	if at.Object.HasPixels() {
		pitch = p.pitch(call.RowPitch(at.Memory))
		slicePitch = p.pitch(call.Pitch{Mapping: at.Memory, Slice: true})
	}
	width := number(span.Width)
	index := text("i")
	switch {
	case span.Slices > 1:
		index = form("i / $ * $ + i / $ % $ * $ + i % $", number(span.Width*span.Rows), slicePitch, width, number(span.Rows), pitch, width)
	case span.Rows > 1 && !at.Object.HasPixels() && span.Pitch == span.Width:
	case span.Rows > 1 && span.Width == 1:
		index = form("i * $", pitch)
	case span.Rows > 1:
		index = form("i / $ * $ + i % $", width, pitch, width)
	}
	return form("$[$]", bracketed(p.address(at.Start())), index)
}

// plainByte is an expression for the i-th byte of what the rows should hold, if that is simple.
func (p *Program) plainByte(at call.Rows, content shadow.Content, offset int64) (value code, isPlain bool) {
	size := at.Size()
	if !p.isStraight() || size == 0 || size > longestRamp || offset != 0 || content.Size() != size || !isKnown(content) {
		return code{}, false
	}
	bytes := make([]byte, size)
	content.Fill(bytes, 0)
	expression, isMet := p.plainData[string(bytes)]
	if isMet {
		return text(expression), true
	}
	expression, isRamp := rampExpression(bytes)
	if !isRamp && size > longestListed {
		expression, isRamp = wordRampExpression(bytes)
	}
	if len(p.plainData) == mostPlainData || !isRamp && size > longestListed {
		return code{}, false
	}
	if !isRamp {
		name := fmt.Sprintf("data%d", len(p.plainData)+1)
		p.declarations += fmt.Sprintf("static const uint8_t %s[] = {%s};\n", name, strings.ReplaceAll(strings.Trim(fmt.Sprintf("%d", bytes), "[]"), " ", ", "))
		expression = name + "[i]"
	}
	p.plainData[string(bytes)] = expression
	return text(expression), true
}

// isKnown reports whether each byte has one right value, which is known before the program runs.
func isKnown(content shadow.Content) bool {
	for _, run := range content {
		switch run.Source.(type) {
		case data.Pattern, *data.Repeated, *data.Sequence:
		default:
			return false
		}
	}
	return true
}

// rampExpression gives the i-th of some bytes, if they advance evenly.
func rampExpression(bytes []byte) (expression string, isRamp bool) {
	first := bytes[0]
	step := bytes[min(1, len(bytes)-1)] - first
	for i, b := range bytes {
		if b != first+byte(i)*step {
			return "", false
		}
	}
	if step == 0 {
		return fmt.Sprint(first), true
	}
	expression = "i"
	if step != 1 {
		expression = fmt.Sprintf("%d * i", step)
	}
	if first != 0 {
		expression = fmt.Sprintf("%d + %s", first, expression)
	}
	if int(first)+(len(bytes)-1)*int(step) > 255 {
		expression = "(" + expression + ") % 256"
	}
	return expression, true
}

// wordRampExpression gives the i-th of some bytes, if they are 16-bit or 32-bit numbers that advance evenly.
func wordRampExpression(bytes []byte) (expression string, isRamp bool) {
	for _, width := range []int{2, 4} {
		word := func(n int) uint32 {
			var padded [4]byte
			copy(padded[:width], bytes[n*width:])
			return binary.LittleEndian.Uint32(padded[:])
		}
		first := word(0)
		step := word(1) - first
		isRamp = true
		for i := 0; isRamp && i < len(bytes); i++ {
			isRamp = bytes[i] == byte((first+uint32(i/width)*step)>>(i%width*8))
		}
		if isRamp {
			return fmt.Sprintf("(uint8_t)((%du + i / %d * %du) >> (i %% %[2]d * 8))", first, width, step), true
		}
	}
	return "", false
}
