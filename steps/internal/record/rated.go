package record

import (
	"cmp"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
)

// AddCaveat adds to what is to be borne in mind about the row, if there is one and the step is being timed.
func (r *Row) AddCaveat(step *command.Step, caveat string) {
	if r == nil || caveat == "" || !step.Timed || r.untimed(step) {
		return
	}
	row := r.entry()
	if row.Caveat == "" {
		row.Caveat = caveat
	} else if !strings.Contains(row.Caveat, caveat) {
		row.Caveat += "; " + caveat
	}
}

// noteRow tells a step's budget whether a sample has a rate. It is called for every sample, after spend.
func (r *Recorder) noteRow(step *command.Step, row *Row, sample Sample) {
	s := r.spendingOf(step)
	if s == nil {
		return
	}
	s.noRate = cmp.Or(s.noRate, sample.NoRate, row.wanted.NoRate)
	// A map that moves nothing is still part of the time that map-write and map-read take to move their bytes.
	if row.wanted.Bytes > 0 && (sample.Moved || !row.wanted.MayNotMove) {
		s.moved[step.Execution] = true
	}
}
