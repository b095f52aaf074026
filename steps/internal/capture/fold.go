package capture

import (
	"fmt"
	"strings"
)

// A body is the steps of a plan as text, with repeats folded.
type body struct {
	text strings.Builder
	// byLine has the steps that each line of the text stands for, and byNumber the same by a report's step numbers.
	byLine, byNumber [][]*step
	// count is the number of steps, unfolded.
	count int

	lines []line
	// nextAlike has, for each line, the index of the next with the same text, or 0.
	nextAlike []int
	firstLine int
}

// fold writes lines that will start at firstLine in the plan.
func fold(lines []line, firstLine int) *body {
	b := &body{lines: lines, firstLine: firstLine, nextAlike: make([]int, len(lines))}
	latest := map[string]int{}
	for i := len(lines) - 1; i >= 0; i-- {
		if !lines[i].comment {
			b.count++
			b.nextAlike[i] = latest[lines[i].text]
			latest[lines[i].text] = i
		}
	}
	b.write(0, len(lines), []int{0}, "  ")
	b.lines = nil
	b.nextAlike = nil
	return b
}

// write adds the lines from start to end. They stand for those at each of the offsets.
func (b *body) write(start, end int, offsets []int, indent string) {
	for at := start; at < end; {
		period, repeats := b.bestRepeat(at, end)
		var inner []int
		for _, offset := range offsets {
			for i := range repeats {
				inner = append(inner, offset+i*period)
			}
		}
		l := b.lines[at]
		switch {
		case l.comment:
			b.writeLine(indent+"# - "+l.text+"  # "+oneLine(l.step.leftOut), at, inner, false)
		case repeats == 1:
			b.writeLine(indent+"- "+withoutBraces(l), at, inner, true)
		case period == 1:
			b.writeLine(fmt.Sprintf("%s- %s, repeat: %d}", indent, strings.TrimSuffix(l.text, "}"), repeats), at, inner, true)
		default:
			b.writeLine(fmt.Sprintf("%s- repeat: %d", indent, repeats), at, nil, false)
			b.writeLine(indent+"  group:", at, nil, true)
			b.write(at, at+period, inner, indent+"    ")
		}
		at += period * repeats
	}
}

// withoutBraces is the usual form of a step that has no modifiers.
func withoutBraces(l line) string {
	if l.plain {
		return l.text[1 : len(l.text)-1]
	}
	return l.text
}

func (b *body) writeLine(text string, at int, offsets []int, numbered bool) {
	var steps []*step
	for _, offset := range offsets {
		s := b.lines[at+offset].step
		s.line = b.firstLine + len(b.byLine)
		steps = append(steps, s)
	}
	b.text.WriteString(text + "\n")
	b.byLine = append(b.byLine, steps)
	if numbered {
		b.byNumber = append(b.byNumber, steps)
	}
}

// bestRepeat finds the block at start whose folding saves the most lines. With none, it is one line, once.
func (b *body) bestRepeat(start, end int) (period, repeats int) {
	const mostTries, longestPeriod = 16, 1000
	period = 1
	repeats = 1
	bestSaving := 0
	next := b.nextAlike[start]
	for try := 0; try < mostTries && next > 0 && next-start <= longestPeriod; try++ {
		length := next - start
		count := 0
		for start+(count+1)*length <= end && b.repeatsAt(start, start+count*length, length) {
			count++
		}
		saving := (count - 1) * length
		if length > 1 {
			saving -= 2
		}
		if saving > bestSaving {
			period = length
			repeats = count
			bestSaving = saving
		}
		next = b.nextAlike[next]
	}
	return period, repeats
}

// repeatsAt reports whether the block at other equals the one at start, and ends every name that it gives.
func (b *body) repeatsAt(start, other, length int) bool {
	for i := range length {
		l := &b.lines[other+i]
		if l.comment || l.lastUse >= other+length || l.text != b.lines[start+i].text {
			return false
		}
	}
	return true
}
