// Package steps runs the cases of a plan, on a device or, to check them, on none.
//
// Each verb lowers its arguments to a few primitive commands. A model judges
// them and tracks what every byte should hold; a driver then carries them out.
package steps

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/driver"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/record"
	"github.com/clplan/clplan/steps/internal/verbs"
)

// Cases expands a plan for a device.
func Cases(p *plan.Plan, settings plan.Settings, on device.Info) ([]*plan.Case, error) {
	return p.Cases(settings, plan.Facts{Device: plan.Device(on.Properties), Sizeof: lower.Sizeof})
}

// Session runs cases in this process, which a faulty driver or kernel can
// kill. Cases share a context and built programs until one of them fails.
type Session struct {
	// OnStep hears of each step before the driver is called for it. It must be quick. The steps of
	// a plan's threads are heard on those threads, at the same time.
	OnStep func(Activity)
	// OnProgress sees the result so far, after each loop and each finding.
	OnProgress func(*report.Case)
	// OnRow hears that result.Rows[index], or result.Untimed[index], has appeared or has gained a sample
	// or a check. It is called between timed calls, so it must be quick.
	OnRow func(result *report.Case, untimed bool, index int)
	// Poll makes the plan's waits spin on their events instead of blocking.
	Poll bool
	// Stdout is a readable file that the caller has made the process's standard output append to. Without it, a case with prints is a skip.
	Stdout *os.File
	// KeepContext spares the builds after a failure, for a caller that confirms each one elsewhere.
	KeepContext bool

	devices []device.Info
	engine  *driver.Engine
	// driverless is set if cases are only to be lowered.
	driverless bool
}

// Activity is the step that a session is at.
type Activity struct {
	Section, Verb, Label string
	Pos                  plan.Pos
	Loop                 int64
	// Thread is the number of the plan's thread that the step is on, from 1, or else 0.
	Thread int
	// HostWork is "host read", "host write" or "host copy" as the CPU starts on that.
	HostWork string
	// Gated is set while a user event is unset.
	Gated bool
	// Unreleased is set as a case with cleanup: false ends. The process should exit next.
	Unreleased bool
	// Unclear says why the specification may let a driver fail in this step, if it can be read so.
	Unclear string
}

// NewSession returns a session on the devices that device.Discover found.
func NewSession(devices []device.Info) *Session {
	return &Session{OnStep: func(Activity) {}, OnProgress: func(*report.Case) {}, devices: devices}
}

// Close releases the session's context. The session may be used again.
func (s *Session) Close() error {
	engine := s.engine
	s.engine = nil
	if engine == nil {
		return nil
	}
	return engine.Close()
}

// Run runs a case that Cases expanded for the device.
func (s *Session) Run(c *plan.Case, on device.Info) report.Case { return s.run(c, on, nil) }

func (s *Session) run(c *plan.Case, on device.Info, against *lower.Against) (result report.Case) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	result = Describe(c, on)
	recorder := record.New(&result, func() { s.OnProgress(&result) })
	if s.OnRow != nil {
		recorder.OnRow = s.OnRow
	}
	defer func() {
		cause := recover()
		if cause != nil {
			s.engine = nil // in no state to be released
			recorder.Conclude(nil, report.Finding{Kind: report.KindInternal, Message: fmt.Sprint("clplan itself failed: ", cause), Log: string(debug.Stack())})
		}
	}()
	rehearsal, err := s.rehearse(c, on, false)
	if err == nil {
		err = s.open(rehearsal.options.Devices)
	}
	if err != nil {
		recordEnding(recorder, &result, err)
		return result
	}
	rehearsal.compareWith(against)
	s.engine.Poll = s.Poll
	s.engine.Stdout = s.Stdout
	s.engine.Begin(recorder, func(step *command.Step, hostWork string) {
		s.OnStep(Activity{
			Section: step.Section, Verb: step.Verb, Label: step.Label, Pos: step.Pos, Loop: step.Loop, Thread: step.Thread,
			HostWork: hostWork, Gated: s.engine.HasUnsetUserEvent(), Unclear: step.Unclear,
		})
	}, func(err error) { recordEnding(recorder, &result, err) })
	err = s.perform(rehearsal, recorder, &result)
	recordEnding(recorder, &result, err)
	recorder.JudgeBudgets()
	if err == nil && rehearsal.SkipsCleanUp {
		s.abandon()
		result.Judge(func(status report.Status) bool { return rehearsal.Tolerates(string(status)) })
		return result
	}
	failedEvent, doubt := s.engine.FailedEvent()
	s.OnStep(Activity{Section: "teardown", Label: "Clean-up", Unclear: doubt})
	recordEnding(recorder, &result, s.engine.End())
	if failedEvent {
		_ = s.Close() // the specification lets the context be unusable by now
	} else if result.Alarming() && result.Status != report.Slow && !s.KeepContext {
		recordEnding(recorder, &result, s.Close())
	}
	result.Judge(func(status report.Status) bool { return rehearsal.Tolerates(string(status)) })
	return result
}

// rehearsed is a case that has been lowered once without a driver.
type rehearsed struct {
	*plan.Instance
	testCase     *plan.Case
	options      lower.Options
	hasOwnKernel bool
}

// perform lowers the case in full, with what the rehearsal has found out.
func (r *rehearsed) perform(carryOut func([]command.Command) error, betweenLoops func()) error {
	instance, err := r.testCase.Instantiate()
	if err != nil {
		return err
	}
	options := r.options
	options.Rehearsal = false
	options.CarryOut = carryOut
	options.BetweenLoops = betweenLoops
	_, err = lower.Run(r.testCase, instance, options)
	return err
}

// rehearse finds the case's devices, and its mistakes and skips before the driver is touched.
// A nominal rehearsal takes the device to lack nothing.
func (s *Session) rehearse(c *plan.Case, on device.Info, nominal bool) (*rehearsed, error) {
	// A long run is rehearsed only in part. A mistake after that still ends it as the plan's.
	const mostCommands = 200_000
	errEnough := errors.New("rehearsed enough")

	instance, err := c.Instantiate()
	if err != nil {
		return nil, err
	}
	devices, err := contextDevices(instance.Requires, on, s.devices)
	if err != nil && nominal {
		if instance.Requires.SubDevices {
			on.SubDeviceUnits = 1
		}
		devices = slices.Repeat([]device.Info{on}, instance.Requires.Devices)
	} else if err != nil {
		return nil, err
	}
	commands := 0
	options := lower.Options{Table: verbs.Table, Devices: devices, Nominal: nominal, Rehearsal: true, PixelSize: s.pixelSizeOn(devices)}
	options.CarryOut = func(batch []command.Command) error {
		commands += len(batch)
		if commands > mostCommands {
			return errEnough
		}
		return nil
	}
	summary, err := lower.Run(c, instance, options)
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	options.SpecialValueMask = summary.SpecialValueMask
	return &rehearsed{Instance: instance, testCase: c, options: options, hasOwnKernel: summary.HasOwnKernel}, nil
}

func (s *Session) pixelSizeOn(devices []device.Info) func(device.Format) (int64, error) {
	if s.driverless {
		return nil
	}
	return func(format device.Format) (int64, error) {
		if err := s.open(devices); err != nil {
			return 0, err
		}
		return s.engine.PixelSize(format)
	}
}

func (s *Session) open(devices []device.Info) (err error) {
	same := func(a, b device.Info) bool { return a.Index == b.Index && a.SubDeviceUnits == b.SubDeviceUnits }
	if s.engine != nil && slices.EqualFunc(s.engine.Devices(), devices, same) {
		return nil
	}
	s.OnStep(Activity{Section: "setup", Label: "Creating the context"})
	if err := s.Close(); err != nil {
		return err
	}
	s.engine, err = driver.Open(devices)
	return err
}

func (s *Session) perform(rehearsal *rehearsed, recorder *record.Recorder, result *report.Case) error {
	loopsLeft := rehearsal.Warmup + rehearsal.Loops
	return rehearsal.perform(s.engine.Run, func() {
		s.OnProgress(result)
		loopsLeft--
		if loopsLeft == 0 {
			// A crash in the teardown must not hide a budget that the loops missed.
			recorder.JudgeBudgets()
		}
	})
}

// TimerResolution is the smallest step that the host's clock is seen to take, in nanoseconds.
func TimerResolution() int64 { return driver.TimerResolution() }
