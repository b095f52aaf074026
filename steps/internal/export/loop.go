package export

import (
	"fmt"
	"slices"
	"strings"
)

// loopBody is one list of statements that holds those of every loop, in their order.
type loopBody struct {
	// ofThread is set if the loops are the rounds of a thread's function.
	ofThread bool
	merged   []*mergedStatement
	loops    int64
	// tables are the numbers that follow no rule, by loop.
	tables []string
}

type mergedStatement struct {
	statement
	// values has the statement's numbers for each of the loops that it is in.
	loops  []int64
	values [][]int64
}

// counter is the variable that holds the number of the loop.
func (b *loopBody) counter() string {
	if b.ofThread {
		return "round_number"
	}
	return "loop"
}

func (b *loopBody) add(statements []statement) {
	const farthest = 5000 // keeps loops that have nothing in common from taking quadratic time
	next := 0
	for _, s := range statements {
		ahead := b.merged[next:min(next+farthest, len(b.merged))]
		if at := slices.IndexFunc(ahead, func(m *mergedStatement) bool { return m.text == s.text && m.place == s.place }); at >= 0 {
			next += at
		} else {
			b.merged = slices.Insert(b.merged, next, &mergedStatement{statement: s})
		}
		m := b.merged[next]
		m.loops = append(m.loops, b.loops)
		m.values = append(m.values, s.numbers)
		next++
	}
	b.loops++
}

// lines puts each statement under the condition that picks its loops.
func (b *loopBody) lines(indent string) string {
	var out strings.Builder
	for rest := b.merged; len(rest) > 0; {
		loops := rest[0].loops
		var group []statement
		for ; len(rest) > 0 && slices.Equal(rest[0].loops, loops); rest = rest[1:] {
			m := rest[0]
			group = append(group, statement{code: code{text: m.filled(func(k int) string { return b.expression(m, k) })}})
		}
		condition := b.condition(loops)
		if condition == "" {
			out.WriteString(lines(group, indent))
		} else {
			body := text(strings.TrimSuffix(lines(group, ""), "\n"))
			out.WriteString(lines([]statement{{code: under(text(condition), body)}}, indent))
		}
	}
	return out.String()
}

func (b *loopBody) condition(loops []int64) string {
	first := loops[0]
	last := loops[len(loops)-1]
	count := int64(len(loops))
	switch {
	case count == b.loops:
		return ""
	case count == 1:
		return fmt.Sprintf("%s == %d", b.counter(), first)
	case last-first+1 == count && first == 0:
		return fmt.Sprintf("%s <= %d", b.counter(), last)
	case last-first+1 == count && last == b.loops-1:
		return fmt.Sprintf("%s >= %d", b.counter(), first)
	}
	period := loops[1] - first
	if first < period && last+period >= b.loops && !slices.ContainsFunc(loops, func(l int64) bool { return l%period != first }) && count == (last-first)/period+1 {
		return fmt.Sprintf("%s %% %d == %d", b.counter(), period, first)
	}
	return b.table(loops, func(int) int64 { return 1 })
}

// expression gives a statement's k-th number in terms of the loop.
func (b *loopBody) expression(m *mergedStatement, k int) string {
	value := func(i int) int64 { return m.values[i][k] }
	// even is the rule that holds from the given one of its loops on, if there is one.
	even := func(from int) (string, bool) {
		var step int64
		if from+1 < len(m.loops) {
			step = (value(from+1) - value(from)) / (m.loops[from+1] - m.loops[from])
		}
		start := value(from) - step*m.loops[from]
		for i := from; i < len(m.loops); i++ {
			if value(i) != start+step*m.loops[i] {
				return "", false
			}
		}
		switch {
		case step == 0:
			return literal(start), true
		case step < 0:
			return fmt.Sprintf("(%s - %s * %s)", literal(start), literal(-step), b.counter()), true
		case start < 0 && start > -1<<40:
			return fmt.Sprintf("(%s * %s - %d)", literal(step), b.counter(), -start), true
		}
		return fmt.Sprintf("(%s + %s * %s)", literal(start), literal(step), b.counter()), true
	}
	if rule, found := even(0); found {
		return rule
	}
	// The first loop often finds what the setup left.
	if rule, found := even(1); found {
		return fmt.Sprintf("(%s == %d ? %s : %s)", b.counter(), m.loops[0], literal(value(0)), rule)
	}
	return b.table(m.loops, value)
}

func (b *loopBody) table(loops []int64, value func(i int) int64) string {
	entries := slices.Repeat([]string{"0"}, int(b.loops))
	for i, loop := range loops {
		entries[loop] = literal(value(i))
	}
	table := strings.Join(entries, ", ")
	at := slices.Index(b.tables, table)
	if at < 0 {
		at = len(b.tables)
		b.tables = append(b.tables, table)
	}
	return fmt.Sprintf("by_loop_%d[%s]", at, b.counter())
}
