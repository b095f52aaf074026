package lower

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Success is CL_SUCCESS.
const Success = 0

var statusCodes, statusNames = func() (codes []int32, names []string) {
	byCode := device.StatusNames()
	for _, code := range slices.Backward(slices.Sorted(maps.Keys(byCode))) {
		codes = append(codes, code)
		names = append(names, strings.TrimPrefix(byCode[code], "CL_"))
	}
	return codes, names
}()

// ExpectFields are the keys of the modifier expect.
var ExpectFields = []syntax.Arg{
	{Name: "error", Doc: "The status that the step's call must return, or a list of those that it may. `SUCCESS` may be one.", Choices: statusNames},
	{Name: "min-rate", Role: syntax.Budget, Doc: "The lowest median rate that the whole step may have, such as `10GB/s`."},
	{Name: "max-time", Role: syntax.Budget, Doc: "The longest median host time that the whole step may take, such as `2ms`."},
}

// expectation is a step's expect.error, and how it turned out.
type expectation struct {
	// ExpectedCodes is nil if the step expects no status.
	ExpectedCodes []int32
	// invalidity is what makes the call invalid, in a step that makes it all the same.
	invalidity error
	// broken are the rules that the call breaks.
	broken []command.Rule
	// attempted is set once the call is made.
	attempted bool
	// CallRefused is set if the call was made and nothing came of it.
	CallRefused bool
	// noRate says why one of the step's rows has no rate on any device.
	noRate string
}

func (s *Step) readExpect(v plan.Value) {
	if v.IsNull() || !s.NoError(v.Only(syntax.Names(ExpectFields)...)) {
		return
	}
	if codes := v.Field("error"); codes.IsList() && len(codes.Items()) == 0 {
		s.Refuse(codes, "no status could match an empty list")
	}
	for _, item := range Flatten(v.Field("error")) {
		if code, err := item.IntIn(math.MinInt32, 0); err == nil {
			s.ExpectedCodes = append(s.ExpectedCodes, int32(code))
		} else {
			s.ExpectedCodes = append(s.ExpectedCodes, statusCodes[s.Choice(item, "status", statusNames, "CL_")])
		}
	}
	if limit := v.Field("max-time"); !limit.IsNull() {
		most, err := time.ParseDuration(strings.ReplaceAll(limit.String(), " ", ""))
		s.Origin.Budget.MaxTime = most
		if err != nil || most <= 0 {
			s.Refuse(limit, "expected a time with its unit, such as 2ms or 50us")
		}
	}
	if limit := v.Field("min-rate"); !limit.IsNull() {
		s.Origin.Budget.MinRate = parseRate(limit.String())
		if s.Origin.Budget.MinRate == 0 {
			s.Refuse(limit, "expected a rate with its unit, such as 10GB/s or 500MiB/s")
		}
	}
}

var writtenRate = lazy.NewRegexp(`^\s*([0-9.e+-]+)\s*([kKMGT]?)(i?)B/s\s*$`)

// parseRate gives bytes a second, or 0 for what is no rate.
func parseRate(text string) float64 {
	parts := writtenRate.FindStringSubmatch(text)
	if parts == nil {
		return 0
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	if err != nil || number < 0 {
		return 0
	}
	base := map[string]float64{"": 1000, "i": 1024}[parts[3]]
	return number * math.Pow(base, float64(strings.Index(" KMGT", strings.ToUpper(parts[2]))))
}

// ExpectsStatus reports whether the step has an expect.error and has yet to make its call.
// It makes that call even if clplan knows it to be invalid.
func (e *expectation) ExpectsStatus() bool { return e.ExpectedCodes != nil && !e.attempted }

// ExpectsError is ExpectsStatus, unless success is all that the step expects.
func (e *expectation) ExpectsError() bool {
	return e.ExpectsStatus() && slices.ContainsFunc(e.ExpectedCodes, func(code int32) bool { return code != Success })
}

// ExpectedToFail reports whether the call that the step has yet to make is invalid, or must be refused.
func (e *expectation) ExpectedToFail() bool {
	return e.ExpectsStatus() && (e.invalidity != nil || !slices.Contains(e.ExpectedCodes, Success))
}

// RefuseUnlessExpected notes a mistake for which OpenCL has an error code. A step that expects a status
// makes its call all the same.
func (s *Step) RefuseUnlessExpected(at plan.Value, format string, args ...any) {
	s.RefuseAs(command.OtherRule, at, format, args...)
}

// attempt emits the call that the step expects a status of.
func (s *Step) attempt(c command.Command) {
	if s.failed {
		return
	}
	var objection error
	if s.invalidity == nil || s.options.OnBreach != nil {
		objection = s.Model.Judge(c.Action)
	}
	s.reportBreach(c.Action, objection)
	invalid := s.invalidity != nil || objection != nil
	if s.OnThread() && !s.judgeAttemptOnThread(c, invalid) {
		return
	}
	c.Attempt = &command.Attempt{Codes: s.ExpectedCodes, Invalid: invalid, Accepted: !invalid && slices.Contains(s.ExpectedCodes, Success)}
	c.Row.Untimed = !c.Attempt.Accepted
	s.attempted = true
	s.invalidity = nil
	s.noteUnclear(c)
	s.batch = append(s.batch, c)
	s.checks++
	if c.Attempt.Accepted && len(s.ExpectedCodes) > 1 {
		if s.overlapping != nil {
			s.RefuseStep("inside an overlap, expect takes SUCCESS or errors, but not both")
			return
		}
		s.flush() // only the driver knows how this turns out
	}
	if c.Attempt.Accepted && s.halt == nil {
		if err := s.Model.Apply(c); err != nil {
			s.RefuseState(err)
		}
		return
	}
	s.failed = true
	s.CallRefused = true
	if invalid && slices.Contains(s.ExpectedCodes, Success) {
		switch a := c.Action.(type) {
		case command.Transfer:
			s.Model.MarkUndefined(a.To.Object)
		case command.Fill:
			s.Model.MarkUndefined(a.To.Object)
		case command.Enqueue:
			for _, discarded := range a.Effects().Discards {
				s.Model.MarkUndefined(discarded.Object)
			}
		}
	}
}

// finishExpect clears up after a refused call, and refuses an expect that has nothing to apply to.
func (s *Step) finishExpect() {
	v := s.node.written.Field("expect")
	budget := s.Origin.Budget
	switch {
	case s.CallRefused:
		s.failed = false
		for _, object := range s.scratches {
			s.ReleaseWhenIdle(object)
		}
		for _, unmade := range s.newNames() {
			s.absent[unmade.String()] = slices.Contains(s.ExpectedCodes, Success)
		}
	case s.failed:
	case s.ExpectedToFail() || s.ExpectsStatus() && len(s.ExpectedCodes) > 1:
		s.Refuse(v, "this step makes no call whose status could be expected")
	case budget != command.Budget{} && !s.timed:
		s.Refuse(v, "nothing in this step is timed")
	case budget.MinRate != 0 && (s.Origin.Bytes == 0 || !s.Awaited):
		s.Refuse(v, "min-rate needs a step that moves data, and waits for it; max-time does not")
	case budget.MinRate != 0 && s.noRate != "" && s.Origin.CountsForBudget() && s.mistakes == nil:
		s.Refuse(v, "min-rate needs a step that has a rate, and this has none: %s; max-time needs no rate", s.noRate)
	}
}

// IsInvalidCall reports whether RefuseUnlessExpected has let a mistake pass.
func (s *Step) IsInvalidCall() bool { return s.invalidity != nil }

// RefuseInvalidCall refuses what RefuseUnlessExpected has let pass. It is for a call that no driver validates.
func (s *Step) RefuseInvalidCall() { s.NoError(s.invalidity) }
