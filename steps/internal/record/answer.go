package record

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// maxAnswers bounds the different answers that a row keeps.
const maxAnswers = 8

// AddAnswer records what a query gave, unless the row has that already.
func (r *Row) AddAnswer(step *command.Step, answer string) {
	r.recorder.lock.Lock()
	defer r.recorder.lock.Unlock()
	if r.list == nil {
		r.addTo(&r.recorder.result.Untimed, step)
	}
	row := r.entry()
	if len(row.Answers) < maxAnswers && !slices.Contains(row.Answers, answer) {
		row.Answers = append(row.Answers, answer)
	}
}
