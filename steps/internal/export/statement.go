package export

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

// hole stands in a statement's text for one of its numbers.
const hole = "\x00"

// code is C whose numbers are kept apart, so that statements which differ only in them can become a loop.
type code struct {
	text    string
	numbers []int64
}

// text is code without numbers.
func text(format string, args ...string) code {
	if args == nil {
		return code{text: format}
	}
	parts := make([]code, len(args))
	for i, arg := range args {
		parts[i].text = arg
	}
	return form(format, parts...)
}

func number(n int64) code { return code{hole, []int64{n}} }

// form puts parts in the place of each $ in the format.
func form(format string, parts ...code) (whole code) {
	var out strings.Builder
	for i, piece := range strings.Split(format, "$") {
		if i > 0 {
			out.WriteString(parts[i-1].text)
			whole.numbers = append(whole.numbers, parts[i-1].numbers...)
		}
		out.WriteString(piece)
	}
	whole.text = out.String()
	return whole
}

func list(parts ...code) code {
	return form(strings.TrimSuffix(strings.Repeat("$, ", len(parts)), ", "), parts...)
}

func numbers(values ...int64) code {
	parts := make([]code, len(values))
	for i, value := range values {
		parts[i] = number(value)
	}
	return list(parts...)
}

// filled is the code's text with an expression for each hole.
func (c code) filled(expression func(i int) string) string {
	pieces := strings.Split(c.text, hole)
	for i := range c.numbers {
		pieces[i] += expression(i)
	}
	return strings.Join(pieces, "")
}

// spelled is the code's text with its own numbers.
func (c code) spelled() string { return c.filled(func(i int) string { return literal(c.numbers[i]) }) }

// under puts statements under a condition.
func under(condition, body code) code {
	isSimple := !strings.Contains(body.text, "\n") && !strings.HasPrefix(body.text, "//")
	if isSimple && !strings.HasPrefix(body.text, "if ") && !strings.HasPrefix(body.text, "for ") {
		return form("if ($) $", condition, body)
	}
	return form("if ($) {\n$\n}", condition, body.indented())
}

func (c code) indented() code {
	c.text = "    " + strings.ReplaceAll(c.text, "\n", "\n    ")
	return c
}

func literal(n int64) string {
	if n < -1 || n > 1<<40 {
		return fmt.Sprintf("%#xu", uint64(n))
	}
	return strconv.FormatInt(n, 10)
}

// role is what a statement does, where a later one has to know.
type role int

const (
	ordinary role = iota
	hostWork
	// A plainLabel is a comment that says no more than the calls under it.
	plainLabel
	resetsStatus
	flushes
	stopsClock
	waitsForEvent
)

// statement is one of a program's, or a comment.
type statement struct {
	code
	role role
	// series is set on the first statement of each round of something that may be repeated, to what that is.
	series string
	// place tells apart statements of different steps that read alike.
	place string
}

// rolled turns three or more rounds of a series into a loop, if their numbers advance evenly.
func rolled(statements []statement) (out []statement) {
	var rounds [][]statement
	for i, s := range statements {
		if i == 0 || s.series != "" {
			rounds = append(rounds, nil)
		}
		rounds[len(rounds)-1] = append(rounds[len(rounds)-1], s)
	}
	for len(rounds) > 0 {
		n := evenRounds(rounds)
		if n < 3 {
			out = append(out, rounds[0]...)
			rounds = rounds[1:]
			continue
		}
		out = append(out, loopOver("r", rounds[0], rounds[1], n))
		rounds = rounds[n:]
	}
	return out
}

func evenRounds(rounds [][]statement) (n int) {
	n = 1
	for n < len(rounds) && isRound(n, rounds[n], rounds[0], rounds[1]) {
		n++
	}
	return n
}

// isRound reports whether round reads as the first does, with each number advanced n times as far as in the second.
func isRound(n int, round, first, second []statement) bool {
	if len(round) != len(first) {
		return false
	}
	for i, s := range round {
		if !s.isAdvanced(n, first[i], second[i]) {
			return false
		}
	}
	return true
}

// isAdvanced is isRound for one statement.
func (s statement) isAdvanced(n int, first, second statement) bool {
	if s.text != first.text || s.series != first.series {
		return false
	}
	for k, value := range s.numbers {
		if start := first.numbers[k]; value != start+int64(n)*(second.numbers[k]-start) {
			return false
		}
	}
	return true
}

func loopOver(counter string, first, second []statement, n int) statement {
	body := make([]statement, len(first))
	for i, s := range first {
		body[i].text = s.filled(func(k int) string {
			body[i].numbers = append(body[i].numbers, s.numbers[k])
			switch step := second[i].numbers[k] - s.numbers[k]; {
			case step == 0:
				return hole
			case step < 0:
				return "(" + hole + " - " + literal(-step) + " * " + counter + ")"
			default:
				return "(" + hole + " + " + literal(step) + " * " + counter + ")"
			}
		})
	}
	loop := form("for (size_t $ = 0; $ < $; $++) {", text(counter), text(counter), number(int64(n)), text(counter))
	for _, s := range body {
		loop = form("$\n$", loop, s.indented())
	}
	return statement{code: form("$\n}", loop), place: first[0].place}
}

// doubled is an expression's own brackets inside a macro's.
var doubled = lazy.NewRegexp(`(KEY|PATTERN)\(\(([^()]*)\)\)`)

// lines lays statements out, each with its numbers filled in.
func lines(statements []statement, indent string) string {
	var out strings.Builder
	for _, s := range statements {
		for line := range strings.SplitSeq(s.spelled(), "\n") {
			if !strings.ContainsAny(line, `"/`) {
				line = doubled.ReplaceAllString(line, "$1($2)")
			}
			out.WriteString(indent + line + "\n")
		}
	}
	return out.String()
}
