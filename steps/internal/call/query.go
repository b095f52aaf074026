package call

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
)

// Query makes a call that lacks its last three arguments: the answer's size, its place, and the place for the size that it has.
type Query struct {
	isAction
	Call
	Question *command.Question
	// Known is what clplan knows of the answer, and Want is what the plan says. Either may be nil.
	Known, Want *Answer
}

// Answer is what a Query must give: Text, or else one of Values but for the Ignored bits.
type Answer struct {
	Text    *string
	Values  []Arg
	Ignored uint64
	// Shown is the answer in words.
	Shown string
}

func (l *Lowerer) query(q command.Query) {
	if q.Of.Op != nil {
		l.catchUp(nil)
	}
	question := q.Question
	c := Call{Function: question.Function, Args: []Arg{l.handleOf(q.Of)}, Since: question.Since}
	if question.Function == "clGetProgramBuildInfo" {
		c.Args = append(c.Args, Device(q.Device))
	}
	c.Args = append(c.Args, Constant{"CL_" + question.Name, question.Code})
	l.add(Query{Call: c, Question: question, Known: l.answer(q.Known, question.Type), Want: l.answer(q.Want, question.Type)})
	l.takesEffect()
}

func (l *Lowerer) answer(a *command.Answer, t command.AnswerType) *Answer {
	switch {
	case a == nil:
		return nil
	case a.Text != nil:
		return &Answer{Text: a.Text, Shown: ShowText(*a.Text)}
	case a.Handle != nil:
		return l.handleAnswer(a.Handle)
	}
	lowered := &Answer{Ignored: a.Ignored}
	var shown []string
	for _, number := range a.Numbers {
		lowered.Values = append(lowered.Values, Number(number))
		shown = append(shown, t.Show(number))
	}
	lowered.Shown = cmp.Or(a.Shown, strings.Join(shown, " or "))
	return lowered
}

// handleAnswer is nil if the plan has released what the answer stands for, so that there is nothing to compare it with.
func (l *Lowerer) handleAnswer(a *command.HandleAnswer) *Answer {
	var value Arg
	switch {
	case a.IsContext:
		value = Context{}
	case a.IsDevice:
		value = Device(a.Device)
	case l.handleOf(a.Subject) == nil:
		return nil
	case l.handleOf(a.Subject).Type == Host:
		value = Address{Memory: l.handleOf(a.Subject), Offset: a.Offset}
	default:
		value = l.handleOf(a.Subject)
	}
	return &Answer{Values: []Arg{value}, Shown: a.Name}
}

// ShowText quotes the start of a text that a query has given.
func ShowText(text string) string {
	const longest = 200
	if len(text) > longest {
		return strconv.Quote(text[:longest]) + "..."
	}
	return strconv.Quote(text)
}
