package steps

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// proveWrite comes before a step writes content to a place, in a plan with
// prove-writes. It closes the two gaps through which a bad write can pass:
// being overwritten before anything reads it, and writing what was there.
func (s *step) proveWrite(at command.Place, content shadow.Content) {
	if !s.provesWrites() {
		return
	}
	old := s.verifyUnread(at)
	sources := map[data.Source]bool{}
	for _, run := range old {
		sources[pixel.Strict(run.Source)] = true
	}
	mayBeThere := func(run shadow.Run) bool {
		_, isPattern := pixel.Strict(run.Source).(data.Pattern)
		return run.Source != nil && (!isPattern || sources[pixel.Strict(run.Source)])
	}
	if slices.ContainsFunc(content, mayBeThere) {
		s.scramble(at, shadow.Of(s.freshPattern(), at.Size()))
	}
}

func (s *step) provesWrites() bool {
	return s.ProveWrites && s.awaited && s.waitList == nil && s.overlapping == nil && !s.failed && s.codes == nil
}

// verifyUnread checks a place if nothing has read its last write, and returns what it holds.
func (s *step) verifyUnread(at command.Place) shadow.Content {
	old := s.content(at)
	if _, unknown := old.FirstUnknown(); !unknown && !s.failed && s.model.Unread(at) {
		s.verifySilently(at, old)
	}
	return old
}

// scramble writes other data, over which the step's own will show.
func (s *step) scramble(at command.Place, other shadow.Content) {
	s.emit(command.Row{}, command.Store{To: at, Data: other, Queue: s.queue(), Scramble: true})
	s.verifySilently(at, other)
}

func (s *step) verifySilently(at command.Place, content shadow.Content) {
	row, verification := s.verification(at, s.model.Expect(s.origin, at, check.Want{Content: at.Object.Format.Loosen(content, false)}))
	row.Silent = true
	s.emit(row, verification)
}
