package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// source is a plan file, or the value of a command-line flag.
type source struct {
	name   string
	lines  []string
	isFlag bool
}

func newSource(name, text string) *source {
	return &source{name: name, lines: strings.Split(lineEnds.Replace(text), "\n")}
}

// lineEnds are the line breaks that the YAML parser counts.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

func (s *source) line(n int) string {
	if s == nil || n < 1 || n > len(s.lines) {
		return ""
	}
	return s.lines[n-1]
}

// Pos is a place in a plan. Lines and columns count characters from 1.
type Pos struct {
	source       *source
	Line, Column int
}

func (p Pos) String() string {
	switch {
	case p.source == nil:
		return "plan"
	case p.source.isFlag:
		return p.source.name
	}
	return fmt.Sprintf("%s:%d:%d", p.source.name, p.Line, p.Column)
}

// Errorf returns an *Error at p.
func (p Pos) Errorf(format string, args ...any) error {
	return &Error{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// Error is a mistake in a plan.
type Error struct {
	Pos     Pos
	Message string
}

func (e *Error) Error() string { return Printable(e.Pos.String() + ": " + e.Message) }

// Annotated is the error, then its line of the plan with a mark under the mistake.
func (e *Error) Annotated() string {
	const window = 90
	line := []rune(Printable(e.Pos.source.line(e.Pos.Line)))
	if len(line) == 0 {
		return e.Error()
	}
	column := min(max(e.Pos.Column-1, 0), len(line))
	if column > window*3/4 && len(line) > window {
		line = append([]rune("..."), line[column-window/2:]...)
		column = window/2 + 3
	}
	if len(line) > window {
		line = append(line[:window-3], []rune("...")...)
	}
	wordLength := 1
	for column+wordLength < len(line) && !strings.ContainsRune(" ,:]})\"'", line[column+wordLength]) {
		wordLength++
	}
	return fmt.Sprintf("%s\n%5d | %s\n      | %s^%s", e.Error(), e.Pos.Line, string(line),
		strings.Repeat(" ", column), strings.Repeat("~", wordLength-1))
}

// Printable replaces with a space each character that could end a line, act on a terminal or reorder text.
// It is for showing text that comes from a plan or a driver.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}

// Mistakes lists the *Errors that err holds, sorted, one for each position.
func Mistakes(err error) []*Error {
	found := allMistakes(err)
	slices.SortStableFunc(found, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Column, b.Pos.Column))
	})
	return slices.CompactFunc(found, func(a, b *Error) bool { return a.Pos.String() == b.Pos.String() })
}

func allMistakes(err error) []*Error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var found []*Error
		for _, part := range joined.Unwrap() {
			found = append(found, allMistakes(part)...)
		}
		return found
	}
	if mistake, ok := errors.AsType[*Error](err); ok {
		return []*Error{mistake}
	}
	return nil
}
