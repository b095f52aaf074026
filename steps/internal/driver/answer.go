package driver

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// answer is what one of the plan's queries has given.
type answer struct {
	number uint64
	text   string
	// size is what the driver says that it wrote.
	size int
}

// answerPoison fills an answer's place, so that a query which writes nothing cannot pass.
const answerPoison = 0xa5

// ask makes one of the plan's queries, and judges its answer.
func (e *Engine) ask(q *call.Query) error {
	row := e.recorder.Row(e.current)
	size := q.Question.Type.Size
	if size == 0 {
		measured, _, err := e.makeQuery(q, 0)
		if err != nil {
			return err
		}
		size = measured.size + 1
	}
	got, took, err := e.makeQuery(q, size)
	if err != nil {
		return err
	}
	row.Add(e.current.Step, record.Sample{HostNS: took})
	e.judgeAnswer(q, got, row)
	return nil
}

func (e *Engine) makeQuery(q *call.Query, size int) (got answer, took int64, err error) {
	const longestText = 1 << 30
	if size < 0 || size > longestText {
		return got, 0, &device.Violation{What: fmt.Sprintf("%s gives CL_%s a size of %d bytes", q.Function, q.Question.Name, uint64(size-1))}
	}
	e.reset()
	f, err := e.prepare(&q.Call)
	if err != nil {
		return got, 0, err
	}
	written := e.reserve(wordSize, wordSize)
	clear(written)
	// The zeros after the poison complete a narrow number.
	room := e.reserve(size+wordSize, wordSize)
	clear(room)
	for i := range size {
		room[i] = answerPoison
	}
	var place uintptr
	if size > 0 {
		place = addressOf(room)
	}
	f.args = append(f.args, uintptr(size), place, addressOf(written))
	start := now()
	err = e.makeFrame(&q.Call, f)
	took = now() - start
	got.number = binary.LittleEndian.Uint64(room)
	got.size = int(binary.LittleEndian.Uint64(written))
	if q.Question.Type.Size == 0 && got.size != 0 {
		got.text, _, _ = strings.Cut(string(room), "\x00")
	}
	return got, took, err
}

func (e *Engine) judgeAnswer(q *call.Query, got answer, row *record.Row) {
	t := q.Question.Type
	isKnown := q.Known == nil || e.matches(got, q.Known, t)
	isWanted := q.Want == nil || e.matches(got, q.Want, t)
	shown := t.Show(got.number)
	if t.Size == 0 {
		shown = call.ShowText(got.text)
	} else if t.Form == command.AsHandle && q.Known != nil && isKnown {
		shown = q.Known.Shown
	}
	row.AddAnswer(e.current.Step, shown)

	var complaint string
	switch {
	case t.Size != 0 && got.size != t.Size:
		complaint = fmt.Sprintf("has a size of %d bytes, and its type has %d", got.size, t.Size)
	case !isKnown:
		complaint = fmt.Sprintf("is %s, and should be %s", shown, q.Known.Shown)
	case !isWanted && q.Known != nil:
		complaint = fmt.Sprintf("is %s, and the plan wants %s; the answer is what clplan expects, so suspect the want", shown, q.Want.Shown)
	case !isWanted:
		complaint = fmt.Sprintf("is %s, and the plan wants %s", shown, q.Want.Shown)
	case cmp.Or(q.Known, q.Want) == nil:
		return
	}
	row.Check(e.current.Step, complaint == "", func() report.Finding {
		return report.Finding{Kind: report.KindViolation, Message: "CL_" + q.Question.Name + " " + complaint}
	})
}

func (e *Engine) matches(got answer, right *call.Answer, t command.AnswerType) bool {
	switch t.Form {
	case command.AsText:
		return got.text == *right.Text
	case command.AsNames:
		return slices.Equal(sortedNames(got.text), sortedNames(*right.Text))
	}
	return slices.ContainsFunc(right.Values, func(value call.Arg) bool {
		return (uint64(e.resolve(value))^got.number)&^right.Ignored == 0
	})
}

func sortedNames(text string) []string {
	return slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }))
}
