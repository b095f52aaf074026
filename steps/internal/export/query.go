package export

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

func (p *Program) query(q call.Query) {
	t := q.Question.Type
	name := text(quoted("CL_" + q.Question.Name))
	c := q.Call
	if t.Size == 0 {
		c.Args = slices.Insert(slices.Clone(c.Args), 0, call.Arg(call.Constant{Name: c.Function}))
		c.Function = "ASK_TEXT"
	} else {
		c.Args = append(slices.Clone(c.Args), call.Constant{Name: fmt.Sprintf("ANSWER(%d)", t.Size)})
	}
	p.say(p.timed(p.checked(p.expression(c))))
	if t.Size != 0 {
		p.minor(form("WANT_SIZE($, $);", name, number(int64(t.Size))))
	}
	for _, right := range []*call.Answer{q.Known, q.Want} {
		if right != nil {
			p.say(form("WANT_ANSWER($, $, $, $);", name, p.matchesAnswer(right, t), truth(t.Size == 0), text(quoted(right.Shown))))
		}
	}
}

// matchesAnswer is the condition that the last query has given the right answer.
func (p *Program) matchesAnswer(right *call.Answer, t command.AnswerType) code {
	switch t.Form {
	case command.AsText:
		return form("!strcmp(answer_text, $)", p.programArgument(call.Text{Value: *right.Text}))
	case command.AsNames:
		return form("same_names(answer_text, $)", p.programArgument(call.Text{Value: *right.Text}))
	case command.AsHandle:
		return form("answer == (uintptr_t)($)", p.argument(right.Values[0]))
	}
	var condition code
	for i, value := range right.Values {
		same := form("answer == $", p.argument(value))
		if right.Ignored != 0 {
			same = form("!((answer ^ $) & ~(uint64_t)$)", p.argument(value), number(int64(right.Ignored)))
		}
		if i > 0 {
			same = form("$ || $", condition, same)
		}
		condition = same
	}
	return condition
}
