package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	defaultTimeout = time.Minute
	maxLoops       = 10_000_000
	maxDevices     = 64
)

// family is what the cases of one expansion share.
type family struct {
	plan     *Plan
	name     string
	settings Settings
	facts    Facts
	params   []Binding
}

// Case is one combination of a plan's axes.
type Case struct {
	ID string
	// Seed derives from the run's seed and the ID, so no other case affects it.
	Seed   uint64
	Axes   []*Axis
	family *family
}

// Axis is a case's value on one axis. Label is its short form, for tables.
type Axis struct {
	Binding
	Label string
	id    string
}

// Plan is the plan that the case comes from.
func (c *Case) Plan() *Plan { return c.family.plan }

// PlanName is the first part of the ID.
func (c *Case) PlanName() string { return c.family.name }

func (c *Case) scope() *Scope {
	s := newScope(c.family.facts, c.Seed, c.family.params)
	for _, axis := range c.Axes {
		s.known[axis.Name] = axis.Value
	}
	return s
}

// Instance is a case with everything evaluated but its steps.
type Instance struct {
	Scope       *Scope
	Description string
	// Spec names the section of the specification that the plan tests.
	Spec          string
	Params        []Binding
	Warmup, Loops int64
	Timeout       time.Duration
	Requires      Requirements
	ProveWrites   bool
	// MaxGrowth is in bytes, or 0 for no limit. MaxGrowthPos is where the plan gives it.
	MaxGrowth    int64
	MaxGrowthPos Pos
	// SkipsCleanUp is set by cleanup: false.
	SkipsCleanUp bool
	// Recorded says that the wants are what a program once got, and so give way to a reference device.
	Recorded bool
	// RankAxis names the axis whose values are rivals, and RankBytes is what one loop delivers.
	RankAxis  string
	RankBytes int64
	Balance   Balance
	tolerated []string
}

// Tolerates reports whether the plan lists a status under tolerate.
func (in *Instance) Tolerates(status string) bool { return slices.Contains(in.tolerated, status) }

func (in *Instance) readTolerated(v Value) error {
	statuses := []string{"fail", "slow", "crash", "timeout"}
	var mistakes []error
	for _, item := range v.Items() {
		if harmless := item.IsNull() || item.written == "pass" || item.written == "skip"; !harmless {
			index, err := item.Choice("status to tolerate", statuses)
			in.tolerated = append(in.tolerated, statuses[index])
			mistakes = append(mistakes, err)
		}
	}
	return errors.Join(mistakes...)
}

func (in *Instance) readCleanUp(v Value) error {
	cleansUp, err := v.Bool()
	in.SkipsCleanUp = !cleansUp
	if err == nil && in.SkipsCleanUp && in.MaxGrowth != 0 {
		return v.Errorf("cleanup: false cannot go with max-growth, which needs every loop to release what it has made")
	}
	return err
}

func (in *Instance) readRank(v Value, axes []*Axis) (err error) {
	if err := v.Only("axis", "bytes"); err != nil {
		return err
	}
	names := make([]string, len(axes))
	for i, axis := range axes {
		names[i] = axis.Name
	}
	in.RankAxis = v.Field("axis").written
	if !slices.Contains(names, in.RankAxis) {
		return v.Field("axis").Errorf("%s", Unknown("axis name", in.RankAxis, names))
	}
	if bytes := v.Field("bytes"); !bytes.IsNull() {
		in.RankBytes, err = bytes.IntIn(1, math.MaxInt64)
	}
	return err
}

// Requirements are what a case needs in order to run.
type Requirements struct {
	Extensions   []string
	Major, Minor int // the least version of OpenCL
	Devices      int
	// SubDevices is set if the Devices are equal parts of the chosen one.
	SubDevices bool
	// Unmet is the first condition under "that" which is false, as written.
	Unmet string
}

// Instantiate evaluates the case. Every instance of a case draws the same random numbers.
func (c *Case) Instantiate() (*Instance, error) {
	in := &Instance{Scope: c.scope()}
	var mistakes []error
	for _, param := range c.family.params {
		value, err := in.Scope.lookup(reference{param.Name, param.Value.pos})
		in.Params = append(in.Params, Binding{param.Name, value})
		if err != nil {
			mistakes = append(mistakes, err)
		}
		if len(mistakes) >= maxMistakes {
			break
		}
	}
	if err := errors.Join(mistakes...); err != nil {
		return nil, err
	}
	root := c.family.plan.root
	settings := c.family.settings
	setting := func(key string, read func(Value) error) {
		value, err := in.Scope.Expand(root.Field(key))
		if err == nil && !value.IsNull() {
			err = read(value)
		}
		mistakes = append(mistakes, err)
	}
	in.Loops = 1
	in.Timeout = defaultTimeout
	in.Requires.Devices = 1
	setting("description", func(v Value) (err error) {
		in.Description, err = v.Text()
		return err
	})
	setting("spec", func(v Value) (err error) {
		in.Spec, err = v.Text()
		return err
	})
	setting("warmup", func(v Value) (err error) {
		in.Warmup, err = v.IntIn(0, maxLoops)
		return err
	})
	setting("loops", func(v Value) (err error) {
		in.Loops, err = v.IntIn(1, maxLoops)
		return err
	})
	setting("timeout", func(v Value) (err error) {
		in.Timeout, err = duration(v)
		return err
	})
	setting("prove-writes", func(v Value) (err error) {
		in.ProveWrites, err = v.Bool()
		return err
	})
	setting("max-growth", func(v Value) (err error) {
		in.MaxGrowthPos = v.Pos()
		in.MaxGrowth, err = v.IntIn(1, math.MaxInt64)
		return err
	})
	setting("recorded", func(v Value) (err error) {
		in.Recorded, err = v.Bool()
		return err
	})
	setting("cleanup", in.readCleanUp)
	setting("tolerate", in.readTolerated)
	setting("rank", func(v Value) error { return in.readRank(v, c.Axes) })
	setting("balance", func(v Value) error { return in.readBalance(v, c.family) })
	mistakes = append(mistakes, in.Requires.read(root.Field("requires"), in.Scope))

	in.Description = strings.TrimSpace(in.Description)
	if settings.Warmup != nil {
		in.Warmup = *settings.Warmup
	}
	if settings.Loops != nil {
		in.Loops = *settings.Loops
	}
	in.Timeout = cmp.Or(settings.Timeout, in.Timeout)
	if in.Warmup < 0 || in.Loops < 1 || max(in.Warmup, in.Loops) > maxLoops {
		mistakes = append(mistakes, fmt.Errorf("loops must be from 1 to %d, and warm-up from 0 to %[1]d", maxLoops))
	}
	if err := errors.Join(mistakes...); err != nil {
		return nil, err
	}
	return in, nil
}

func duration(v Value) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ReplaceAll(v.written, " ", ""))
	if err != nil || d <= 0 {
		return 0, v.expected("a time with its unit, such as 500ms or 60s")
	}
	return d, nil
}

func (r *Requirements) read(written Value, scope *Scope) error {
	requires, err := scope.Expand(written)
	if err != nil || requires.IsNull() {
		return err
	}
	mistakes := []error{requires.Only("extensions", "opencl", "devices", "sub-devices", "that")}
	for _, extension := range requires.Field("extensions").Items() {
		name, err := extension.Text()
		r.Extensions = append(r.Extensions, name)
		mistakes = append(mistakes, err)
	}
	if version := requires.Field("opencl"); !version.IsNull() {
		if _, err := fmt.Sscanf(version.written+".0", "%d.%d", &r.Major, &r.Minor); err != nil {
			mistakes = append(mistakes, version.expected("a version such as 2.0"))
		}
	}
	if devices := requires.Field("devices"); !devices.IsNull() {
		count, err := devices.IntIn(1, maxDevices)
		r.Devices = int(count)
		mistakes = append(mistakes, err)
	}
	if parts := requires.Field("sub-devices"); !parts.IsNull() {
		count, err := parts.IntIn(2, maxDevices)
		if err == nil && !requires.Field("devices").IsNull() {
			err = parts.Errorf("give either devices or sub-devices")
		}
		r.Devices = int(count)
		r.SubDevices = true
		mistakes = append(mistakes, err)
	}
	// The conditions as written make the better reason, where there are any.
	conditions := written.Field("that")
	if conditions.IsNull() {
		conditions = requires.Field("that")
	}
	condition, unmet, err := firstThatIs(false, conditions, scope)
	if unmet {
		r.Unmet = condition.written
	}
	return errors.Join(append(mistakes, err)...)
}
