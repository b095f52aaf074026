package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// The checker does not look past a mistake on an object, so a program's loop could take a round for each turn.
// After exactRounds a repair goes to all steps that are alike. After mostRounds the plan ends at its first mistake.
const exactRounds, mostRounds = 3, 24

// repair changes the steps until the checker accepts them, and notes each change.
func (d *draft) repair() error {
	for round := 0; ; round++ {
		mistakes, err := d.check()
		if err != nil || mistakes == nil {
			d.zeros = true
			return err
		}
		first := d.stepsOnLine(mistakes[0].Pos.Line)
		switch {
		case isPastLimit(mistakes[0]):
			d.endBefore(d.steps[len(d.steps)*3/4], "a plan cannot hold more steps")
		case first == nil:
			return fmt.Errorf("clplan has written a plan that it cannot read: %w", mistakes[0])
		case round >= mostRounds:
			d.endBefore(first[0], "the next step could not be repaired: "+rule(mistakes[0]))
		default:
			hadZeros := d.zeros
			for i, m := range mistakes {
				if i == 0 || !aboutNames.MatchString(m.Message) {
					d.mend(m, hadZeros, round >= exactRounds)
				}
			}
		}
	}
}

// check returns the mistakes in the draft, in order.
func (d *draft) check() ([]*plan.Error, error) {
	if err := d.render(); err != nil || d.body.count == 0 {
		return nil, err
	}
	p, err := plan.Load(d.path, strings.NewReader(d.text))
	if err == nil {
		_, err = steps.Check(p, plan.Settings{})
	}
	if mistakes := plan.Mistakes(err); mistakes != nil {
		return mistakes, nil
	}
	return nil, err
}

var (
	planLimit = lazy.NewRegexp(`^a plan may be at most|^more than \d+ values|executions in one case`)
	// unordered matches the mistakes that a wait for an earlier step mends.
	unordered = lazy.NewRegexp(`may still be in use by the \S+ on line (\d+)|on line (\d+) may not be complete`)
	// aboutNames matches the mistakes that only follow from an earlier one, such as a release that was refused.
	aboutNames = lazy.NewRegexp(`is already in use, since|^unknown \w+ name|names a user event`)
	lineWords  = lazy.NewRegexp(` (on|from) line \d+`)
	// particulars differ between mistakes of one kind.
	particulars = lazy.NewRegexp(`^\S+|\d+| of \S+| as \S+`)
)

func isPastLimit(m *plan.Error) bool { return planLimit.MatchString(m.Message) }

// rule is a mistake without its advice and its line numbers, which are those of a draft.
func rule(m *plan.Error) string {
	text, _, _ := strings.Cut(m.Message, "; ")
	return lineWords.ReplaceAllString(text, "")
}

func (d *draft) endBefore(s *step, why string) {
	at := slices.Index(d.steps, s)
	if at < 0 { // a step that the layout has added
		at = len(d.steps) / 2
	}
	d.steps = d.steps[:at]
	d.notes.addAbout("", "end", nil, "").text = "The plan ends before the recording does, because " + why + "."
}

// mend makes the least change that takes a mistake away.
func (d *draft) mend(m *plan.Error, hadZeros, widely bool) {
	mistaken := d.stepsOnLine(m.Pos.Line)
	if mistaken == nil {
		return
	}
	s := mistaken[0]
	note := func(format string, count int) {
		topic := format + particulars.ReplaceAllString(rule(m), "")
		d.notes.addAbout(cmp.Or(s.call, "a read through a pointer"), topic, s, fmt.Sprintf(format, rule(m))).count += count
	}
	unwritten := strings.HasPrefix(m.Message, "nothing is known of")
	waitsForEver := strings.Contains(m.Message, "wait for ever") && s.event != nil && s.sync != syncEnqueue
	if unwritten && !hadZeros {
		if s.call != "" {
			d.notes.addAbout(s.call, "unwritten", s, "reads bytes that nothing has written, which OpenCL leaves undefined; they are zeros in the recording and in the replay").count += len(mistaken)
		}
		d.zeros = true
		return
	}
	if strings.Contains(m.Message, "commands would be pending") {
		d.waitNowAndThen()
		return
	}
	if s.call != "" {
		if waits := d.awaitEarlier(m, widely); waits > 0 {
			note("undefined behaviour: %s, with nothing to order the two; the replay waits for the earlier one", waits)
			return
		}
	}
	if widely {
		mistaken = d.alike(s)
	}
	for _, each := range mistaken {
		switch {
		case s.call == "" || unwritten:
			each.uncheck()
		case waitsForEver:
			each.sync = syncEnqueue
			each.mustNotWait = true
		default:
			each.leftOut = rule(m)
		}
	}
	switch {
	case s.call == "" && s.after == nil:
	case s.call == "":
		d.notes.addAbout(s.after.call, "snapshot", s.after, "a snapshot is left out, since "+rule(m)).count += len(mistaken)
	case unwritten:
		note("undefined behaviour: %s; the replay reads without checking", len(mistaken))
	case waitsForEver:
		note("%s; the replay does not wait", len(mistaken))
	default:
		note("undefined behaviour, or more than a plan can say: %s; the step is only a comment", len(mistaken))
	}
}

// awaitEarlier waits for the step that a mistake says may not be over. It returns how many steps it has changed.
func (d *draft) awaitEarlier(m *plan.Error, widely bool) (changed int) {
	found := unordered.FindStringSubmatch(m.Message)
	if found == nil {
		return 0
	}
	number, _ := strconv.Atoi(found[1] + found[2]) // the pattern lets only digits through
	earlier := d.stepsOnLine(number)
	if widely && earlier != nil {
		earlier = d.alike(earlier[0])
	}
	for _, s := range earlier {
		if s.event != nil && !s.mustNotWait {
			s.sync = syncWait
			changed++
		}
	}
	return changed
}

// alike lists the steps from s on that make the same call with the same kernel, on things with the same names.
func (d *draft) alike(s *step) []*step {
	sameName := func(a, b *thing) bool { return a.baseName() == b.baseName() }
	var found []*step
	for _, other := range d.steps[max(slices.Index(d.steps, s), 0):] {
		if other.call == s.call && other.verb == s.verb && other.kernel == s.kernel && slices.EqualFunc(other.names, s.names, sameName) {
			found = append(found, other)
		}
	}
	return found
}

// waitNowAndThen keeps the number of pending commands within the limit on plans.
func (d *draft) waitNowAndThen() {
	const mostInARow = 2000
	inARow := map[*thing]int{}
	for _, s := range d.steps {
		if s.queue == nil || s.leftOut != "" {
			continue
		}
		inARow[s.queue]++
		if s.sync == syncEnqueue && inARow[s.queue] >= mostInARow && !s.mustNotWait {
			s.sync = syncWait
			d.notes.add(s.call, s, "more commands were pending than a plan allows, so the replay waits for this one")
		}
		if s.sync != syncEnqueue {
			inARow[s.queue] = 0
		}
	}
}

// uncheck takes a step's want away.
func (s *step) uncheck() {
	s.content = ""
	s.dropped = s.call == ""
}

// dropFailedChecks takes away the wants that a replay on the recording driver did not meet. It reports whether there were any.
func (d *draft) dropFailedChecks(result report.Case) bool {
	dropped := false
	for _, row := range slices.Concat(result.Rows, result.Untimed) {
		if row.Failures == 0 || row.Step < 1 || row.Step > len(d.body.byNumber) {
			continue
		}
		for _, s := range d.body.byNumber[row.Step-1] {
			if !s.checks || s.content == "" {
				continue
			}
			s.uncheck()
			dropped = true
			at := cmp.Or(s.after, s)
			d.notes.add(cmp.Or(at.call, "a read through a pointer"), at, "the recording driver gave other data in a replay, so that is not checked; "+
				"the cause may be a race, an address, a clock, or host memory that was used without a map")
		}
	}
	return dropped
}
