package main

import (
	"cmp"
	"flag"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
)

func newTransferOverlapCommand() *cobra.Command {
	return newAMDCommand("transferoverlap", "Run the plan overlap with the flags of AMD's TransferOverlap", transferOverlapFlags)
}

func transferOverlapFlags(flags *flag.FlagSet) func() []string {
	var (
		inFlags    = newIndexFlag(flags, "I", "the input buffers' `flag`:", "READ_ONLY", "WRITE_ONLY", "READ_WRITE", "ALLOC_HOST_PTR", "USE_PERSISTENT_MEM_AMD")
		loops      = flags.Int("i", 50, "loops, the skipped ones included")
		skip       = flags.Int("s", 3, "loops to skip in the timings")
		passes     = flags.Int("k", 45, "passes in each kernel")
		size       = flags.Int("x", 16<<20, "each buffer's size in bytes")
		wavefronts = flags.Int("w", 7, "wavefronts of 64 work-items for each compute unit")
		serial     = flags.Bool("n", false, "do not overlap")
		log        = flags.Bool("l", false, "show every sample")
		device     = flags.String("device", "", "cpu or gpu, or any device as for clplan run")
		platform   = flags.String("p", "", "the platform's index")
		index      = flags.String("d", "", "the device's index")
	)
	for _, name := range []string{"e", "q", "t"} {
		flags.Bool(name, false, "no effect: results are always checked, timed and shown")
	}
	for long, short := range map[string]string{
		"inMemFlag": "I", "iterations": "i", "skip": "s", "kernelLoops": "k", "size": "x", "wavefronts": "w",
		"noOverlap": "n", "log": "l", "platformId": "p", "deviceId": "d", "verify": "e", "quiet": "q", "timing": "t",
	} {
		flags.Var(flags.Lookup(short).Value, long, "the same as -"+short)
	}
	return func() []string {
		args := runArgs{"overlap"}
		args.set("serial", strconv.FormatBool(*serial))
		args.setNumber("size", *size)
		args.setNumber("passes", *passes)
		args.setNumber("wavefronts", *wavefronts)
		args.setFlags("flags", inFlags, "READ_ONLY")
		args.loops(*loops, *skip)
		if *platform != "" {
			*device = fmt.Sprintf("%s:%s", *platform, cmp.Or(*index, *device, "0"))
		} else if *index != "" && (*index != "0" || *device != "") {
			*device = fmt.Sprintf("%s:%s", cmp.Or(*device, "gpu"), *index)
		}
		args.options(*device, *log)
		return args
	}
}
