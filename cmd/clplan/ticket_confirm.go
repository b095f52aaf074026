package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/clplan/clplan/report"
)

// programRun is how one run of the exported program ended.
type programRun struct {
	status report.Status
	// how is the exit status or the signal, in words.
	how, output string
}

// confirmInC builds and runs the exported program, and says in the ticket what came of that.
func (m *ticketMaker) confirmInC(ctx context.Context, j job) {
	t := &m.ticket
	if t.Program == "" {
		return
	}
	buildArgs := []string{programFile, "-lOpenCL"}
	if strings.Contains(t.Program, "<pthread.h>") {
		buildArgs = append(buildArgs, "-pthread")
	}
	var runArgs []string
	if len(m.found) > 1 {
		runArgs = []string{strconv.Itoa(j.batch.Device.Index)}
	}
	t.ProgramCommand = "cc " + strings.Join(buildArgs, " ") + " && " + strings.Join(append([]string{"./a.out"}, runArgs...), " ")

	m.status.show("compiling " + programFile)
	scratch, err := os.MkdirTemp("", "clplan-ticket-")
	if err == nil {
		defer func() { _ = os.RemoveAll(scratch) }() // what is left does no harm
		scratch, err = filepath.Abs(scratch)
	}
	program := filepath.Join(scratch, "repro.exe") // Windows needs the ending, and no other system minds it
	if err == nil {
		t.ProgramOutput, err = m.compile(ctx, append(buildArgs, "-o", program))
	}
	if err != nil {
		t.ProgramVerdict = fmt.Sprintf("%s is not confirmed, since it could not be compiled here: %v.", programFile, err)
		return
	}
	m.status.show("running " + programFile)
	t.ProgramVerdict, t.ProgramOutput = m.judgeProgram(ctx, j, program, runArgs)
}

// compile runs the compiler in the ticket's folder, and returns what it printed.
func (m *ticketMaker) compile(ctx context.Context, args []string) (string, error) {
	const leastTime = 30 * time.Second
	ctx, stop := context.WithTimeout(ctx, max(m.limit, leastTime))
	defer stop()
	compiler := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	command := exec.CommandContext(ctx, compiler[0], append(compiler[1:], args...)...)
	command.Dir = m.out
	output, err := runForOutput(command)
	if ctx.Err() != nil {
		err = errors.New("it ran out of time, or clplan was interrupted")
	}
	return output, err
}

// judgeProgram runs the program until it fails as the plan did. A failure that comes and goes gets more runs.
func (m *ticketMaker) judgeProgram(ctx context.Context, j job, program string, args []string) (verdict, output string) {
	const startUp = 5 * time.Second
	wanted := m.ticket.Results.Cases[0].Status
	// The program does not time its calls, so its hang is a whole run that takes longer than one call may.
	patience := j.timeout() + startUp
	if wanted != report.Timeout {
		patience = max(patience, m.limit)
	}
	if wanted == report.Slow {
		wanted = report.Fail
	}
	tries := m.tries * m.ticket.Runs / max(m.ticket.Failed, 1)
	started := time.Now()
	var last programRun
	runs := 0
	for runs == 0 || runs < tries && time.Since(started) < m.limit {
		var err error
		last, err = runProgram(ctx, program, args, patience)
		if err != nil {
			return fmt.Sprintf("%s is not confirmed, since it could not be run here: %v.", programFile, err), ""
		}
		runs++
		isAlike := last.status == wanted && (wanted != report.Fail || showsFinding(last.output, m.ticket.Verdict()))
		if isAlike && runs == 1 {
			return fmt.Sprintf("%s fails too, without clplan (%s).", programFile, last.how), last.output
		}
		if isAlike {
			return fmt.Sprintf("%s fails too, without clplan (%s), in 1 of %d runs.", programFile, last.how, runs), last.output
		}
	}
	if last.status == wanted {
		return fmt.Sprintf("%s is not confirmed: it fails, but in another way than the plan does.", programFile), last.output
	}
	return fmt.Sprintf("%s is not confirmed: in %s it did not fail as the plan does. The last was a %s (%s).", programFile, count(runs, "run"), last.status, last.how), last.output
}

func runProgram(ctx context.Context, program string, args []string, patience time.Duration) (programRun, error) {
	limited, stop := context.WithTimeout(ctx, patience)
	defer stop()
	command := exec.CommandContext(limited, program, args...)
	output, err := runForOutput(command)
	switch {
	case ctx.Err() != nil:
		return programRun{}, errors.New("clplan was interrupted")
	case command.ProcessState == nil:
		return programRun{}, err
	case limited.Err() != nil:
		return programRun{report.Timeout, fmt.Sprintf("still running after %s", patience), output}, nil
	}
	status := programStatus(exit(command.ProcessState.ExitCode()), output)
	return programRun{status, command.ProcessState.String(), output}, nil
}

// runForOutput returns the end of what a command prints.
func runForOutput(command *exec.Cmd) (string, error) {
	var output lastBytes
	command.Stdout = &output
	command.Stderr = &output
	command.WaitDelay = time.Second // a child of its own may keep the pipe open
	err := command.Run()
	return strings.TrimSpace(strings.ToValidUTF8(string(output), "?")), err
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(p []byte) (int, error) {
	const most = 1 << 16
	*b = append(*b, p...)
	*b = (*b)[max(len(*b)-most, 0):]
	return len(p), nil
}
