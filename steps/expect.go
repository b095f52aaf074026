package steps

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

const success, invalidOperation = 0, -59

var statusCodes, statusNames = func() (codes []int32, names []string) {
	known := device.StatusNames()
	for _, code := range slices.Backward(slices.Sorted(maps.Keys(known))) {
		codes, names = append(codes, code), append(names, strings.TrimPrefix(known[code], "CL_"))
	}
	return codes, names
}()

var expectFields = []arg{
	{name: "error", doc: "The status that the step's call must return, or a list of those that it may. `SUCCESS` may be one.", choices: statusNames},
	{name: "min-rate", doc: "The least median rate of the whole step, such as `10GB/s`."},
	{name: "max-time", doc: "The most median host time of the whole step, such as `2ms`."},
}

// expectation is a step's expect.error, and how it turned out.
type expectation struct {
	codes []int32
	// fault is what makes the call invalid, in a step that may make it all the same.
	fault error
	// attempted is set once the call is made, and refused if nothing came of it.
	attempted, refused bool
	// noRate says why one of the step's rows has no rate on any device.
	noRate string
}

func (s *step) readExpect(v plan.Value) {
	if v.IsNull() || !s.ok(v.Only(argNames(expectFields)...)) {
		return
	}
	if codes := v.Field("error"); codes.IsList() && len(codes.Items()) == 0 {
		s.refuse(codes, "no status could match an empty list")
	}
	for _, item := range flattened(v.Field("error")) {
		if code, err := item.IntIn(math.MinInt32, 0); err == nil {
			s.codes = append(s.codes, int32(code))
		} else {
			s.codes = append(s.codes, statusCodes[s.choice(item, "status", statusNames, "CL_")])
		}
	}
	if limit := v.Field("max-time"); !limit.IsNull() {
		most, err := time.ParseDuration(strings.ReplaceAll(limit.String(), " ", ""))
		if s.origin.Budget.MaxTime = most; err != nil || most <= 0 {
			s.refuse(limit, "expected a time with its unit, such as 2ms or 50us")
		}
	}
	if limit := v.Field("min-rate"); !limit.IsNull() {
		if s.origin.Budget.MinRate = parseRate(limit.String()); s.origin.Budget.MinRate == 0 {
			s.refuse(limit, "expected a rate with its unit, such as 10GB/s or 500MiB/s")
		}
	}
}

var writtenRate = regexp.MustCompile(`^\s*([0-9.e+-]+)\s*([kKMGT]?)(i?)B/s\s*$`)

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

// lenient reports whether the step's call is yet to be made, whatever clplan thinks of it.
func (e *expectation) lenient() bool { return e.codes != nil && !e.attempted }

// doomed reports whether nothing can come of the step's call.
func (e *expectation) doomed() bool {
	return e.lenient() && (e.fault != nil || !slices.Contains(e.codes, success))
}

// invalid is a mistake for which OpenCL has an error code, and so none in a step that expects one.
func (s *step) invalid(at plan.Value, format string, args ...any) {
	if !s.lenient() {
		s.refuse(at, format, args...)
	} else if s.fault == nil {
		s.fault = s.position(at).Errorf(format, args...)
	}
}

// attempt emits the call that the step expects a status of.
func (s *step) attempt(c command.Command) {
	if s.failed {
		return
	}
	invalid := s.fault != nil || s.model.Judge(c.Action) != nil
	c.Attempt = &command.Attempt{Codes: s.codes, Invalid: invalid, Accepted: !invalid && slices.Contains(s.codes, success)}
	c.Row.Untimed, s.attempted, s.fault = !c.Attempt.Accepted, true, nil
	s.noteUnclear(c)
	s.batch = append(s.batch, c)
	s.checks++
	if c.Attempt.Accepted && len(s.codes) > 1 {
		if s.overlapping != nil {
			s.refuseStep("inside an overlap, expect takes SUCCESS or errors, but not both")
			return
		}
		s.flush() // only the driver knows how this turns out
	}
	if c.Attempt.Accepted && s.halt == nil {
		if err := s.model.Apply(c); err != nil {
			s.refuseState(err)
		}
		return
	}
	s.failed, s.refused = true, true
	if invalid && slices.Contains(s.codes, success) {
		switch a := c.Action.(type) {
		case command.Transfer:
			s.model.Doubt(a.To.Object)
		case command.Fill:
			s.model.Doubt(a.To.Object)
		}
	}
}

// concludeExpect clears up after a refused call, and refuses an expect that has nothing to apply to.
func (s *step) concludeExpect() {
	v := s.node.written.Field("expect")
	switch budget := s.origin.Budget; {
	case s.refused:
		s.failed = false
		for _, object := range s.scratches {
			s.release(object)
		}
		for _, unmade := range []plan.Value{s.arg("name"), s.arg("as"), s.id} {
			s.absent[unmade.String()] = slices.Contains(s.codes, success)
		}
	case s.failed:
	case s.doomed() || s.lenient() && len(s.codes) > 1:
		s.refuse(v, "this step makes no call whose status could be expected")
	case budget != command.Budget{} && !s.timed:
		s.refuse(v, "nothing in this step is timed")
	case budget.MinRate != 0 && (s.origin.Bytes == 0 || !s.awaited):
		s.refuse(v, "min-rate needs a step that moves data, and waits for it; max-time does not")
	case budget.MinRate != 0 && s.noRate != "" && s.origin.CountsForBudget() && s.mistakes == nil:
		s.refuse(v, "min-rate needs a step that has a rate, and this has none: %s; max-time needs no rate", s.noRate)
	}
}
