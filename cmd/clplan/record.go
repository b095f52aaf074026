package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/recording"
)

type recordFlags struct {
	options  recording.Options
	maxData  string
	noReplay bool
}

func newRecordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:   "record --out DIR -- PROGRAM [ARG...]",
		Short: "Run any OpenCL program, and write its calls as a plan",
		Long: `Run a program as it is, and write its OpenCL calls as DIR/plan.yaml, with its kernels and data beside it.
What the program read back becomes the plan's checks. The folder then holds the program's data and kernels,
so look before you share it. Recording works on Linux, and the plan replays anywhere.

The exit code is the program's. It is 2 if the program succeeds and the recording does not.`,
		Example: `  clplan record --out rec -- ./app input.png
  clplan run rec --device gpu`,
		Args: withHint(cobra.MinimumNArgs(1), "name the program to record, as in: clplan record --out rec -- ./app"),
		RunE: f.record,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(false)
	flags.StringVar(&f.options.Folder, "out", "", "write to `DIR`, which must be new or empty")
	flags.BoolVar(&f.options.Snapshots, "snapshots", false, "also keep what each kernel wrote, so that a replay names the first launch that differs")
	flags.StringVar(&f.maxData, "max-data", "8GiB", "end the recording once it holds `SIZE` of data")
	flags.BoolVar(&f.noReplay, "no-replay", false, "leave out the replay that removes the checks which do not hold twice")
	flags.StringVar(&f.options.Layer, "layer", "", "use this prebuilt layer, a `FILE` from clplan's archive (default: compile one with cc)")
	return cmd
}

var sizeWithUnit = lazy.NewRegexp(`^(?i)(\d{1,18})$|^(\d{1,9}) ?([kmg])ib$`)

func parseSize(text string) (int64, error) {
	parts := sizeWithUnit.FindStringSubmatch(text)
	if parts != nil {
		n, _ := strconv.ParseInt(parts[1]+parts[2], 10, 64) // the pattern lets only digits through
		shift := map[string]int{"k": 10, "m": 20, "g": 30}[strings.ToLower(parts[3])]
		if n > 0 {
			return n << shift, nil
		}
	}
	return 0, fmt.Errorf("--max-data takes a whole number of bytes above 0, or a size such as 500MiB, not %q", text)
}

func (f *recordFlags) record(cmd *cobra.Command, args []string) (err error) {
	if f.options.Folder == "" {
		return errors.New("name a folder for the recording, with --out")
	}
	f.options.MaxData, err = parseSize(f.maxData)
	if err != nil {
		return err
	}
	session, err := recording.Start(cmd.Context(), f.options)
	if err != nil {
		return err
	}
	defer session.Close()
	program := exec.Command(args[0], args[1:]...)
	program.Env = append(os.Environ(), session.Environment()...)
	program.Stdin = cmd.InOrStdin()
	program.Stdout = cmd.OutOrStdout()
	program.Stderr = cmd.ErrOrStderr()
	ending, err := runToEnd(program)
	if err != nil {
		return err
	}

	surviveClosedPipes()
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	ending.stopForwarding()
	var replay func(string, report.Device) (report.Case, error)
	// What ended the program could end the replay too, or hang it.
	if !f.noReplay && !ending.signalled {
		replay = func(path string, on report.Device) (report.Case, error) { return replayOn(ctx, path, on) }
	}
	plans, err := session.Finish(shellescape.QuoteCommand(args), program.Process.Pid, replay)
	for _, p := range plans {
		describeRecording(cmd.ErrOrStderr(), p)
	}
	if err != nil {
		printError(cmd.ErrOrStderr(), err)
		return cmp.Or(ending.code, exitError)
	}
	return ending.code
}

// A programEnding is how a recorded program ended.
type programEnding struct {
	code exit
	// signalled is set if it was killed, or was asked to stop.
	signalled      bool
	stopForwarding func()
}

func describeRecording(out io.Writer, p recording.Plan) {
	const mostNotes = 20
	text := fmt.Sprintf("clplan: recorded %s as %s, with %s and %s", count(p.Calls, "call"), p.Path, count(p.Steps, "step"), count(p.Checks, "check"))
	if p.Replayed {
		text += "; it passes on the same driver"
	}
	fmt.Fprintln(out, plan.Printable(text))
	for _, note := range p.Notes[:min(len(p.Notes), mostNotes)] {
		fmt.Fprintln(out, "  "+note)
	}
	if len(p.Notes) > mostNotes {
		fmt.Fprintf(out, "  The top of the plan has %s more.\n", count(len(p.Notes)-mostNotes, "note"))
	}
}

// replayOn runs a plan on the device that it was recorded on.
func replayOn(ctx context.Context, path string, recorded report.Device) (report.Case, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return report.Case{}, err
	}
	w, err := worker.Start(ctx, io.Discard, time.Minute)
	if err != nil {
		return report.Case{}, err
	}
	defer w.Stop()
	at := slices.IndexFunc(w.Devices, func(d device.Info) bool {
		same := func(a, b string) bool { return strings.TrimSpace(a) == b }
		return same(d.Name(), recorded.Name) && same(d.Platform, recorded.Platform) && same(d.Driver, recorded.Driver)
	})
	if at < 0 {
		return report.Case{}, errors.New("clplan does not see the device that the program used")
	}
	var result report.Case
	batch := &worker.Batch{File: path, Text: string(text), Settings: plan.Settings{Seed: dataSeed}, Device: w.Devices[at]}
	w.Run(ctx, batch, 0, time.Minute, &result, func(int64) {})
	if ctx.Err() != nil {
		return result, errors.New("the replay was interrupted")
	}
	return result, nil
}
