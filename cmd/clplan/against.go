package main

import (
	"errors"
	"fmt"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/against"
	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// againstFlags are --against and --tolerance.
type againstFlags struct {
	against, tolerance string
	// reference is nil without --against. It gets its device from chooseReference.
	reference *steps.Reference
}

func (f *againstFlags) addAgainstFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.against, "against", "", "want the plan's own kernels to write what they do on the device `SEL`")
	cmd.Flags().StringVar(&f.tolerance, "tolerance", "", "let numbers differ from that device's by `BOUND`: 4ulp, 1e-5 (relative) or 1abs")
	completeFlag(cmd, "against", "gpu", "cpu")
}

func (f *againstFlags) validateAgainst(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case given("against") && f.against == "":
		return errors.New("--against needs a device; clplan devices lists them")
	case given("tolerance") && !given("against"):
		return errors.New("--tolerance needs --against; a plan's own want takes ulp, rel and abs")
	case !given("against"):
		return nil
	}
	f.reference = &steps.Reference{}
	if !given("tolerance") {
		return nil
	}
	err := f.reference.SetTolerance(f.tolerance)
	if err != nil {
		return fmt.Errorf("--tolerance: %w", err)
	}
	return nil
}

func (f *againstFlags) chooseReference(devices []device.Info) error {
	if f.reference == nil {
		return nil
	}
	chosen, err := device.Select(devices, f.against)
	if err != nil {
		return fmt.Errorf("--against: %w", err)
	}
	if len(chosen) > 1 {
		return fmt.Errorf("--against %s picks %d devices, and there can be only one reference", f.against, len(chosen))
	}
	f.reference.Device = chosen[0]
	return nil
}

// exportJob writes a job as C. With --against, the reference's results are part of it.
func (f *againstFlags) exportJob(cmd *cobra.Command, w *worker.Worker, j job, heading string) (*worker.Exported, error) {
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	oracle := against.New(f.reference, cmd.ErrOrStderr())
	defer oracle.Stop()
	var err error
	w.Against, err = oracle.Consult(ctx, j.batch, j.index, j.timeout())
	var exported *worker.Exported
	if err == nil {
		exported, err = w.Export(ctx, j.batch, j.index, j.timeout(), heading+f.referenceNote())
	}
	if ctx.Err() != nil {
		return nil, exitInterrupted
	}
	if unusable, is := errors.AsType[*against.Unusable](err); is && unusable.Result.Status != report.Error {
		printError(cmd.ErrOrStderr(), err)
		return nil, exitNothingRan
	}
	return exported, err
}

// referenceNote says where the wanted results come from, if they are the reference's.
func (f *againstFlags) referenceNote() string {
	if f.reference == nil {
		return ""
	}
	return fmt.Sprintf("\nWhat a kernel should write is what it wrote on %s. Two drivers that differ do not show which is wrong.", f.reference.Name())
}

// rerunNotes are for the comments of a saved plan that may fail only against the reference.
func (f *againstFlags) rerunNotes() []string {
	if f.reference == nil {
		return nil
	}
	flags := []string{"--against", f.against}
	if f.tolerance != "" {
		flags = append(flags, "--tolerance", f.tolerance)
	}
	return []string{fmt.Sprintf("It was run with %s, which is %s.", shellescape.QuoteCommand(flags), f.reference.Name())}
}
