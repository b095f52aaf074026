package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// server is the worker's side.
type server struct {
	state   *sharedState
	journal *journal
	stdout  *os.File
	devices []device.Info
	session *steps.Session
	batch   *Batch
	cases   []*plan.Case
	// section is that of the latest step.
	section string
	// unreleased is set once a case has left all that it made to the end of the process.
	unreleased bool
}

// Serve makes this process a worker. It returns only with an error.
func Serve(folder string) error {
	runtime.LockOSThread()
	_, err := os.Stdin.Read(make([]byte, len(filesReady)))
	if err != nil {
		tidyAndExit(folder)
	}
	stdout, err := openStdoutFile(folder)
	if err != nil {
		return err
	}
	replies, stdoutErr := takeStdout(stdout)
	state, _, stateErr := mapState(folder)
	journal, journalErr := openJournal(folder)
	err = errors.Join(stdoutErr, stateErr, journalErr, runDestructorsAtExit())
	if err != nil {
		return err
	}
	requests := make(chan request)
	go listen(requests, folder)
	var warming sync.WaitGroup
	warming.Go(func() { warmUp(state) })

	s := &server{state: state, journal: journal, stdout: stdout}
	encoder := json.NewEncoder(replies)
	answer := s.discover()
	warming.Wait()
	for {
		err := encoder.Encode(answer)
		if err != nil {
			return err
		}
		answer = s.answer(<-requests)
	}
}

// warmUp does, while the driver loads, what the first case would wait for.
func warmUp(state *sharedState) {
	// The first write to a page faults, which must not happen between timed calls.
	clear(state.rows.bytes[:])
	_, _ = plan.Load("", strings.NewReader("steps: [{flush: default}]")) // for the schema
	buildCoders()
}

// listen ends the process when the supervisor is gone, even if the driver is hanging.
func listen(requests chan<- request, folder string) {
	decoder := json.NewDecoder(os.Stdin)
	for {
		var r request
		if decoder.Decode(&r) != nil {
			tidyAndExit(folder)
		}
		requests <- r
	}
}

// tidyAndExit is for a worker whose supervisor is gone. One that was killed could not tidy up.
func tidyAndExit(folder string) {
	for _, name := range []string{stateFile, journalFile, stdoutFile, ""} {
		_ = os.Remove(filepath.Join(folder, name))
	}
	os.Exit(0)
}

func (s *server) discover() reply {
	resetStopSignals()
	device.Watch(s.state.onCall)
	s.onStep(steps.Activity{Label: "Looking for devices"})
	devices, err := device.Discover()
	if err != nil {
		return reply{Failure: findingOf(err)}
	}
	resetStopSignals()
	s.devices = devices
	s.session = steps.NewSession(devices)
	s.session.Stdout = s.stdout
	s.session.OnStep = s.onStep
	s.session.OnProgress = s.save
	return reply{Devices: devices}
}

func (s *server) onStep(a steps.Activity) {
	// Whatever goes wrong after such a case is put down to how it ended.
	if s.unreleased {
		return
	}
	if a.Unreleased { // a plan's threads come here too, so nothing is written without need
		s.unreleased = true
	}
	// A driver may install handlers at any time. Between sections, nothing is being timed.
	if a.Section != s.section {
		s.section = a.Section
		resetStopSignals()
	}
	s.state.onStep(a)
}

func (s *server) save(result *report.Case) {
	if s.batch.FindingsOnly {
		if len(result.Findings) > 0 {
			_ = s.journal.save(withoutRows(result)) // as below
		}
		return
	}
	// The result itself goes through the pipe; without the journal only a crash would lose it.
	err := s.journal.save(result)
	if err == nil {
		s.state.rows.clear()
	}
}

func withoutRows(result *report.Case) *report.Case {
	short := *result
	short.Rows = nil
	short.Untimed = nil
	return &short
}

// findingOf describes an error outside a case's steps. Only what the driver said counts against it.
func findingOf(err error) *report.Finding {
	finding := &report.Finding{Kind: report.KindInternal, Message: err.Error()}
	refusal, refused := errors.AsType[*device.Error](err)
	_, violated := errors.AsType[*device.Violation](err)
	switch {
	case refused:
		finding.Kind = report.KindWrongStatus
		finding.Call = refusal.Call
		finding.Code = device.StatusNames()[refusal.Code]
	case violated:
		finding.Kind = report.KindViolation
	case plan.Mistakes(err) != nil:
		finding.Kind = report.KindMistake
	}
	return finding
}

func (s *server) answer(r request) reply {
	var answer reply
	var err error
	switch {
	case r.Close:
		s.onStep(steps.Activity{Section: "teardown", Label: releaseLabel})
		err = s.session.Close()
	case r.Exit:
		s.onStep(steps.Activity{Section: "teardown", Label: "Ending the process"})
		s.state.onCall(exitCall)
		err = exitThroughC()
	case r.Loader:
		answer.Loader = device.Loader()
	case r.Formats != nil:
		s.onStep(steps.Activity{Label: "Listing image formats"})
		answer.Formats, err = listFormats(*r.Formats)
	case r.Export != "":
		answer.Exported, err = s.export(r)
	default:
		answer.Result, err = s.run(r)
		if err == nil && s.batch.FindingsOnly {
			answer.Result = withoutRows(answer.Result)
		}
		if r.AsReference {
			answer.Reference = r.Against
		}
	}
	if err != nil {
		answer.Failure = findingOf(err)
	}
	return answer
}

func (s *server) run(r request) (*report.Case, error) {
	s.onStep(steps.Activity{Label: "Reading the plan"})
	s.state.loop.Store(0)
	s.state.ownKernel.Store(false)
	s.journal.reset()
	if r.SameDevice {
		r.Batch.Device = s.batch.Device
	}
	if r.Batch != nil {
		err := s.expand(r.Batch)
		if err != nil {
			return nil, err
		}
	}
	if r.AsReference {
		return new(s.session.RunReference(s.cases[r.Case], r.Against)), nil
	}
	return new(s.session.RunAgainst(s.cases[r.Case], s.batch.Device, r.Against)), nil
}

func (s *server) export(r request) (*Exported, error) {
	err := s.expand(r.Batch)
	if err != nil {
		return nil, err
	}
	program, skip, err := s.session.ExportAgainst(s.cases[r.Case], s.batch.Device, r.Export, r.Against)
	var annotated []string
	for _, mistake := range plan.Mistakes(err) {
		annotated = append(annotated, mistake.Annotated())
	}
	if annotated != nil {
		err = errors.New(strings.Join(annotated, "\n"))
	}
	return &Exported{program, skip}, err
}

func listFormats(on device.Info) (lists []FormatList, err error) {
	if !on.Properties.Bools["image_support"] {
		return nil, nil
	}
	context, err := device.Open(on)
	if err != nil {
		return nil, err
	}
	for kind := range device.ImageType(len(device.ImageTypeNames())) {
		reads, readErr := context.Formats(kind, device.ReadOnly)
		writes, writeErr := context.Formats(kind, device.WriteOnly)
		lists = append(lists, FormatList{kind, reads, writes})
		err = errors.Join(err, readErr, writeErr)
	}
	return lists, errors.Join(err, context.Release())
}

func (s *server) expand(batch *Batch) error {
	on := batch.Device
	if on.Index >= len(s.devices) || s.devices[on.Index].Name() != on.Name() {
		return fmt.Errorf("device %d is no longer %s", on.Index, on.Name())
	}
	p, err := plan.Load(batch.File, strings.NewReader(batch.Text))
	if err != nil {
		return err
	}
	s.batch = batch
	s.session.Poll = batch.Settings.Poll
	s.session.KeepContext = batch.KeepContext
	s.session.OnRow = s.state.rows.add
	if batch.FindingsOnly {
		s.session.OnRow = nil
		CollectLessOften()
	}
	s.cases, err = steps.Cases(p, batch.Settings, batch.Device)
	return err
}
