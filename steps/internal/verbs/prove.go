package verbs

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// proveWrite must be called before a step writes content to a place. A bad write passes unseen if it is
// overwritten before anything reads it, or if it writes what was there. In a plan with prove-writes,
// this adds untimed calls that rule out both.
func proveWrite(s *lower.Step, at command.Place, content shadow.Content) {
	if !provesWrites(s) {
		return
	}
	old := verifyUnread(s, at)
	sources := map[data.Source]bool{}
	for _, run := range old {
		sources[pixel.Strict(run.Source)] = true
	}
	mayBeThere := func(run shadow.Run) bool {
		_, isPattern := pixel.Strict(run.Source).(data.Pattern)
		return run.Source != nil && (!isPattern || sources[pixel.Strict(run.Source)])
	}
	if slices.ContainsFunc(content, mayBeThere) {
		scramble(s, at, shadow.Of(s.FreshPattern(), at.Size()))
	}
}

func provesWrites(s *lower.Step) bool {
	return s.ProveWrites && s.Awaited && !s.HasWaitList() && !s.InOverlap() && !s.Failed() && s.ExpectedCodes == nil
}

// verifyUnread checks a place if nothing has read its last write, and returns what it holds.
func verifyUnread(s *lower.Step, at command.Place) shadow.Content {
	old := s.Content(at)
	if _, unknown := old.FirstUnknown(); !unknown && !s.Failed() && s.Model.Unread(at) {
		verifySilently(s, at, old)
	}
	return old
}

// scramble writes other data, over which the step's own will show.
func scramble(s *lower.Step, at command.Place, other shadow.Content) {
	s.Emit(command.Row{}, command.Store{To: at, Data: other, Queue: s.Queue(), Scramble: true})
	verifySilently(s, at, other)
}

func verifySilently(s *lower.Step, at command.Place, content shadow.Content) {
	row, verification := verification(s, at, s.Model.Expect(s.Origin, at, check.Want{Content: at.Object.Format.AllowChanges(content, false)}))
	row.Silent = true
	s.Emit(row, verification)
}
