package capture

import (
	"fmt"
	"strings"
	"unicode"
)

// A note tells how the plan differs from what the program did.
type note struct {
	// subject is a call, or empty. Notes with one subject and one topic are counted together.
	subject, topic string
	text           string
	count          int
	// first is the first step that it is about, if any.
	first *step
}

type notes struct {
	list  []*note
	index map[[2]string]*note
}

// add counts one more call.
func (n *notes) add(subject string, at *step, text string) {
	n.addAbout(subject, text, at, text).count++
}

func (n *notes) addAbout(subject, topic string, at *step, text string) *note {
	key := [2]string{subject, topic}
	if n.index == nil {
		n.index = map[[2]string]*note{}
	}
	if n.index[key] == nil {
		n.index[key] = &note{subject: strings.Clone(subject), topic: topic, text: text, first: at}
		n.list = append(n.list, n.index[key])
	}
	return n.index[key]
}

// say adds a note about the recording as a whole.
func (n *notes) say(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	n.addAbout("", text, nil, text)
}

func (n *note) String() string {
	var where []string
	if n.count > 0 {
		where = append(where, plural(n.count, "call"))
	}
	switch {
	case n.first == nil || n.first.line == 0:
	case n.count > 1:
		where = append(where, fmt.Sprint("first on line ", n.first.line))
	default:
		where = append(where, fmt.Sprint("line ", n.first.line))
	}
	if n.subject == "" {
		return oneLine(n.text)
	}
	return oneLine(fmt.Sprintf("%s (%s): %s", n.subject, strings.Join(where, ", "), n.text))
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// oneLine keeps a program's text from ending a YAML comment, or acting on a terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool { return !unicode.IsPrint(r) }), " ")
}
