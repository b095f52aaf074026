package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/against"
	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/fuzz"
)

// The files of a ticket's folder.
const (
	ticketFile  = "ticket.md"
	ticketPlan  = "plan.yaml"
	programFile = "repro.c"
	resultsFile = "results.json"
)

// ticketMaker is the flags of clplan ticket, and the ticket as it grows.
type ticketMaker struct {
	reduceFlags
	ticket report.Ticket
	// found are all the machine's devices.
	found []device.Info
}

func newTicketCommand() *cobra.Command {
	var m ticketMaker
	m.shard = "1/1"
	cmd := &cobra.Command{
		Use:   "ticket PLAN --out DIR",
		Short: "Turn a failure into a bug report for the driver's maintainers",
		Long: `Reduce the first case of a plan that fails, write it as C, confirm that the C fails too, and try it on
the other devices. DIR gets ticket.md, plan.yaml, repro.c, results.json and the files that they need.
The compiler is $CC, or else cc. After Ctrl-C, the ticket has what is known by then.

Exit codes: 0 a ticket was written, 2 nothing fails or there is a mistake, 3 nothing could run.`,
		Example: `  clplan ticket mine.yaml --out bug
  clplan ticket errors --case fault=too-wide --device gpu --out bug
  clplan ticket recording --device gpu --against cpu --out bug`,
		Args: cobra.MatchAll(needsPlans, cobra.ExactArgs(1)),
		RunE: m.run,
	}
	m.addOneCaseFlags(cmd)
	flags := cmd.Flags()
	flags.Lookup("case").Usage = "look only at the cases whose id matches `REGEXP`"
	flags.DurationVar(&m.settings.Timeout, "timeout", 0, "allow any one driver call `D` (default: the plan's, else 60s)")
	flags.DurationVar(&m.limit, "for", 2*time.Minute, "give each part of the work, such as reducing, about `D` at most")
	flags.IntVar(&m.tries, "tries", 10, "run a case up to `N` times to see it fail, and to count how often it does")
	flags.StringVar(&m.out, "out", "", "write into `DIR`, which must be new or empty")
	return cmd
}

func (m *ticketMaker) run(cmd *cobra.Command, args []string) error {
	if m.out == "" {
		return errors.New("name a new folder for the ticket with --out DIR")
	}
	err := m.checkFlags(cmd)
	if err != nil {
		return err
	}
	w, jobs, err := m.chosenJobs(cmd, args)
	if err != nil {
		return err
	}
	m.found = w.Devices
	m.ticket.Machine = describeMachine(w.Loader(cmd.Context(), discoveryTimeout(m.settings.Timeout)))
	w.Stop()
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	m.status.out = cmd.ErrOrStderr()
	defer m.status.clear()

	reduction, j, err := m.saveReducedPlan(ctx, cmd.OutOrStdout(), jobs)
	if err != nil {
		return err
	}
	m.ticket.Results = m.newResults(cmd, nil)
	m.measure(ctx, j, reduction.Failure)
	err = m.export(ctx, j)
	if err != nil {
		return err
	}
	m.confirmInC(ctx, j)
	m.tryOtherDevices(ctx, j)
	err = m.saveTicket()
	if err == nil && ctx.Err() != nil {
		return exitInterrupted
	}
	return err
}

func (m *ticketMaker) note(format string, args ...any) {
	m.ticket.Notes = append(m.ticket.Notes, fmt.Sprintf(format, args...))
}

// saveReducedPlan returns the job of the plan as it was saved, so that all else is said of what the reader gets.
func (m *ticketMaker) saveReducedPlan(ctx context.Context, stdout io.Writer, jobs []job) (fuzz.Reduction, job, error) {
	reduced, err := m.searchInScratch(ctx, jobs)
	if err != nil {
		return fuzz.Reduction{}, job{}, err
	}
	reduction, j := reduced.Reduction, reduced.job
	if !reduction.Complete {
		m.note("Reducing was cut short, so a smaller case may fail too.")
	}
	if instance, err := jobs[0].testCase.Instantiate(); err == nil && instance.Recorded && m.reference == nil {
		m.note("The plan comes from a recording. Where it checks a kernel's results, it wants what the recorded driver gave, which does not show that one to be right.")
	}
	err = m.deliver(stdout, reduced)
	if err != nil {
		return reduction, j, err
	}
	saved, err := m.savedJob(j.batch.Device)
	if err != nil {
		return reduction, j, err
	}
	if m.reference != nil && fuzz.HasOwnKernel(saved.testCase, j.batch.Device) {
		m.ticket.Reference = m.reference.Name()
	}
	if m.wasCut || m.ticket.Reference == "" {
		m.reference = nil // the plan holds all that it wants
	}
	return reduction, saved, nil
}

func (m *ticketMaker) savedJob(on device.Info) (job, error) {
	p, err := diskFile(filepath.Join(m.out, ticketPlan)).load()
	if err != nil {
		return job{}, err
	}
	settings := plan.Settings{Seed: m.settings.Seed, Timeout: m.settings.Timeout}
	cases, err := steps.Cases(p, settings, on)
	if err != nil {
		return job{}, err
	}
	return job{batch: &worker.Batch{File: p.File(), Text: p.Text(), Settings: settings, Device: on}, testCase: cases[0]}, nil
}

// runAlone runs a job in a new process, just as clplan run does. The result has no status after an interrupt.
func (m *ticketMaker) runAlone(ctx context.Context, j job) report.Case {
	s := supervisor{jobs: []job{j}, parallel: 1, stderr: io.Discard, journal: &journal{}, reference: m.reference}
	results := s.run(ctx, nil)
	if len(results) == 0 {
		return report.Case{}
	}
	return results[0]
}

// isFailure is false for a mistake, which says nothing about the driver.
func isFailure(result report.Case) bool {
	return len(result.Findings) > 0 && result.Status != report.Error
}

// measure counts how often the saved plan fails, and keeps its first failure. A rare one gets more runs.
func (m *ticketMaker) measure(ctx context.Context, j job, reduced fuzz.Failure) {
	const patience = 10
	t := &m.ticket
	var kept report.Case
	started := time.Now()
	for t.Runs < m.tries || t.Failed == 0 && t.Runs < patience*m.tries {
		m.status.show(fmt.Sprintf("counting failures, run %d", t.Runs+1))
		running := ctx
		if t.Runs == 0 {
			running = context.WithoutCancel(ctx) // a ticket needs one run, even after an interrupt
		}
		result := m.runAlone(running, j)
		if result.Status == "" {
			break
		}
		t.Runs++
		if isFailure(result) {
			t.Failed++
		}
		if isFailure(result) && (kept.Status == "" || kept.Status != reduced.Status && result.Status == reduced.Status) {
			kept = result
		}
		if time.Since(started) > m.limit {
			break
		}
	}
	if t.Failed == 0 {
		m.note("The failure was seen only while the plan was being reduced, in %d of %s.", reduced.Failed, count(reduced.Runs, "run"))
		kept = steps.Describe(j.testCase, j.batch.Device)
		kept.Status = reduced.Status
		kept.Reason = reduced.Reason
		kept.Findings = []report.Finding{{Message: reduced.Reason}}
	}
	t.Results.Cases = []report.Case{kept}
	t.Results.Plans = []report.Source{{Name: kept.Plan, File: ticketPlan, Text: j.batch.Text}}
	t.Results.Files = filesOfJobs([]job{j})
	t.Results.Swept = nil
	t.Results.Command = m.repeatCommand(j)
}

// dropFolder makes a result's positions hold wherever the folder is copied to.
func (m *ticketMaker) dropFolder(result *report.Case) {
	folder := strings.TrimSuffix(filepath.Join(m.out, ticketPlan), ticketPlan)
	result.Reason = strings.TrimPrefix(result.Reason, folder)
	for i := range result.Findings {
		result.Findings[i].Position = strings.TrimPrefix(result.Findings[i].Position, folder)
	}
}

// repeatCommand is for the ticket's folder.
func (m *ticketMaker) repeatCommand(j job) []string {
	command := []string{"clplan", "run", ticketPlan}
	if len(m.found) > 1 {
		command = append(command, "--device", strconv.Itoa(j.batch.Device.Index))
		m.note("The %d in these commands is the number of the device here. clplan devices lists the numbers on another machine.", j.batch.Device.Index)
	}
	if m.settings.Seed != dataSeed {
		command = append(command, "--seed", strconv.FormatUint(m.settings.Seed, 10))
	}
	if m.reference != nil {
		command = append(command, "--against", m.against)
	}
	if m.reference != nil && m.tolerance != "" {
		command = append(command, "--tolerance", m.tolerance)
	}
	return command
}

// export lists the calls and saves the C. What cannot be worked out is a note, and only a failed write is an error.
func (m *ticketMaker) export(ctx context.Context, j job) error {
	m.status.show("writing C")
	oracle := against.New(m.reference, io.Discard)
	defer oracle.Stop()
	// This is quick, and worth having after an interrupt too.
	ctx = context.WithoutCancel(ctx)
	reference, err := oracle.Consult(ctx, j.batch, j.index, j.timeout())
	if err != nil {
		m.note("There is no %s and no list of calls: %v.", programFile, err)
		return nil
	}
	m.ticket.Calls, err = steps.ListCalls(j.testCase, m.found, j.batch.Device, reference, m.ticket.Verdict())
	if err != nil {
		m.note("The list of calls is not complete: %v.", err)
	}
	m.ticket.Program, err = m.programOf(ctx, j, reference)
	if err != nil {
		m.note("There is no %s: %v.", programFile, err)
		return nil
	}
	return saveFolder(m.out, []fuzz.File{{Name: programFile, Source: m.ticket.Program}})
}

func (m *ticketMaker) programOf(ctx context.Context, j job, reference *steps.Reference) (string, error) {
	w, err := worker.Start(ctx, io.Discard, discoveryTimeout(m.settings.Timeout))
	if err != nil {
		return "", err
	}
	defer w.Stop()
	w.Against = reference
	heading := fmt.Sprintf("Made by clplan %s from %s.", version(), ticketPlan)
	if m.ticket.Reference != "" {
		heading += fmt.Sprintf("\nWhat a kernel should write is what it wrote on %s.", m.ticket.Reference)
	}
	exported, err := w.Export(ctx, j.batch, j.index, j.timeout(), heading)
	if err != nil {
		return "", err
	}
	return exported.Program, nil
}

// tryOtherDevices gives each device one run, or all the tries if the failure comes and goes.
func (m *ticketMaker) tryOtherDevices(ctx context.Context, failing job) {
	tries := 1
	if m.ticket.Failed < m.ticket.Runs {
		tries = m.tries
	}
	started := time.Now()
	for _, d := range m.found {
		if d.Index == failing.batch.Device.Index {
			continue
		}
		m.status.show("trying " + d.Name())
		j, err := m.savedJob(d)
		if err != nil {
			m.note("%s was not tried: %v.", d.Name(), err)
			continue
		}
		var result report.Case
		for run := 0; run < tries && time.Since(started) < m.limit; run++ {
			result = m.runAlone(ctx, j)
			if result.Status != report.Pass {
				break
			}
		}
		if result.Status == "" {
			m.note("%s was not tried, for lack of time or after an interrupt.", d.Name())
		} else {
			m.ticket.Others = append(m.ticket.Others, result)
		}
	}
}

func (m *ticketMaker) saveTicket() error {
	results := m.ticket.Results
	m.dropFolder(&results.Cases[0])
	var json, text strings.Builder
	listPrivateNames(results)
	jsonErr := report.Render(&json, results, "json", report.Options{})
	results.Private = machineNames() // the ticket holds more than the results do
	err := errors.Join(jsonErr, m.ticket.Write(&text))
	if err == nil {
		err = saveFolder(m.out, []fuzz.File{{Name: resultsFile, Source: json.String()}, {Name: ticketFile, Source: text.String()}})
	}
	if err != nil {
		return err
	}
	if m.ticket.ProgramVerdict != "" {
		m.status.say("clplan: " + m.ticket.ProgramVerdict)
	}
	m.status.say("clplan: wrote " + filepath.Join(m.out, ticketFile))
	return nil
}
