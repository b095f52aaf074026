package main

import (
	"flag"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

func newImageBandwidthCommand() *cobra.Command {
	return newAMDCommand("imagebandwidth", "Run an image plan with the flags of AMD's ImageBandwidth", imageBandwidthFlags)
}

func imageBandwidthFlags(flags *flag.FlagSet) func() []string {
	memFlags := []string{"READ_ONLY", "WRITE_ONLY", "READ_WRITE", "USE_HOST_PTR", "COPY_HOST_PTR", "ALLOC_HOST_PTR", "USE_PERSISTENT_MEM_AMD"}
	var (
		test       = newIndexFlag(flags, "t", "the `test`:", "imagemap", "imagereadwrite", "imagecopy", "imagebuffercopy", "imageprepinned")
		format     = newIndexFlag(flags, "p", "the pixel `format`:", "RGBA/UNSIGNED_INT32", "RGBA/UNSIGNED_INT8")
		inFlags    = newIndexFlag(flags, "if", "a `flag` of the input image; repeatable:", memFlags...)
		outFlags   = newIndexFlag(flags, "of", "a `flag` of the output image; repeatable:", memFlags...)
		copyFlags  = newIndexFlag(flags, "cf", "a `flag` of the staging objects; repeatable:", memFlags...)
		gpu        = flags.Int("d", 0, "which GPU; with 0 and no GPU, the first device")
		device     = flags.String("device", "", "any device, as for clplan run")
		width      = flags.Int("x", 1024, "the image's width")
		height     = flags.Int("y", 1024, "the image's height")
		originX    = flags.Int("ox", 0, "the region's first column")
		originY    = flags.Int("oy", 0, "the region's first row")
		regionX    = flags.Int("rx", 0, "the region's width (default: the rest)")
		regionY    = flags.Int("ry", 0, "the region's height (default: the rest)")
		loops      = flags.Int("nl", 10, "loops, the skipped ones included")
		skip       = flags.Int("s", 2, "loops to skip in the timings")
		repeats    = flags.Int("nr", 1, "repeats of each step")
		passes     = flags.Int("nk", 100, "passes in each kernel")
		launches   = flags.Int("nkl", 1, "launches of each kernel")
		mapRW      = flags.Bool("m", false, "always map for reading and writing")
		noBaseline = flags.Bool("db", false, "leave out the host baseline")
		log        = flags.Bool("l", false, "show every sample")
	)
	return func() []string {
		args := runArgs{test.last()}
		if !*noBaseline {
			args = slices.Insert(args, 0, "hostbaseline")
		}
		args.setNumber("width", *width)
		args.setNumber("height", *height)
		if *originX != 0 || *originY != 0 {
			args.set("origin", fmt.Sprintf("[%d,%d]", *originX, *originY))
		}
		if *regionX != 0 || *regionY != 0 {
			args.set("region", fmt.Sprintf("[%d,%d]", clipped(*regionX, *width-*originX), clipped(*regionY, *height-*originY)))
		}
		args.set("format", format.last())
		args.setFlags("in_flags", inFlags, "READ_ONLY")
		args.setFlags("out_flags", outFlags, "WRITE_ONLY")
		args.setFlags("copy_flags", copyFlags, "READ_WRITE")
		args.setNumber("repeats", *repeats)
		args.setNumber("passes", *passes)
		args.setNumber("launches", *launches)
		if *mapRW {
			args.set("map_rw", "true")
		}
		args.loops(*loops, *skip)
		if *device == "" && *gpu != 0 {
			*device = fmt.Sprintf("gpu:%d", *gpu)
		}
		args.options(*device, *log)
		return args
	}
}

// clipped keeps a region inside the image, as the sample does. 0 means the rest.
func clipped(extent, rest int) int {
	if extent == 0 {
		return rest
	}
	return min(extent, rest)
}
