package export

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

func (p *Program) query(q call.Query) {
	t := q.Question.Type
	shown := text("%llu")
	answer := text("answer")
	c := q.Call
	if t.Size == 0 {
		shown = text(`\"%.200s\"`)
		answer = text("answer_text")
		c.Args = slices.Insert(slices.Clone(c.Args), 0, call.Arg(call.Constant{Name: c.Function}))
		c.Function = "ASK_TEXT"
	} else {
		c.Args = append(slices.Clone(c.Args), call.Constant{Name: fmt.Sprintf("ANSWER(%d)", t.Size)})
	}
	p.say(p.timed(p.checked(p.expression(c))))
	if t.Size != 0 {
		size := number(int64(t.Size))
		p.minor(form(`if (answer_size != $) FAIL("the answer has %d bytes, expected %d", (int)answer_size, $);`, size, size))
	}
	for _, right := range []*call.Answer{q.Known, q.Want} {
		if right != nil {
			p.say(form(`if ($) FAIL("CL_$ is $, expected %s", $, $);`, p.differsFrom(right, t), text(q.Question.Name), shown, answer, text(quoted(right.Shown))))
		}
	}
}

// differsFrom is the condition that the last query has not given the right answer.
func (p *Program) differsFrom(right *call.Answer, t command.AnswerType) code {
	switch t.Form {
	case command.AsText:
		return form("strcmp(answer_text, $)", p.programArgument(call.Text{Value: *right.Text}))
	case command.AsNames:
		return form("!same_names(answer_text, $)", p.programArgument(call.Text{Value: *right.Text}))
	case command.AsHandle:
		return form("answer != (uintptr_t)($)", p.argument(right.Values[0]))
	}
	var condition code
	for i, value := range right.Values {
		differs := form("answer != $", p.argument(value))
		if right.Ignored != 0 {
			differs = form("((answer ^ $) & ~(uint64_t)$)", p.argument(value), number(int64(right.Ignored)))
		}
		if i > 0 {
			differs = form("$ && $", condition, differs)
		}
		condition = differs
	}
	return condition
}
