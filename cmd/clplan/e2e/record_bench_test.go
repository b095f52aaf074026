package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A cost is what a command and its children took.
type cost struct {
	wall, cpu time.Duration
	peakMiB   float64
}

func measure(b *testing.B, folder string, command ...string) cost {
	b.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), on("pocl").with("GEGL_USE_OPENCL=cpu")...)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	state := cmd.ProcessState
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

// measureRecording records into the folder rec, in place of the last recording.
func measureRecording(b *testing.B, folder string, args ...string) cost {
	b.Helper()
	if err := os.RemoveAll(filepath.Join(folder, "rec")); err != nil {
		b.Fatal(err)
	}
	return measure(b, folder, slices.Concat([]string{filepath.Join(built, "clplan"), "record", "--out", "rec"}, args)...)
}

// BenchmarkRecording reports how many times longer a program takes when it is recorded, and when it is replayed too.
// It needs Debian's ffmpeg, python3-pyopencl, python3-mako, clfft-client and gegl.
func BenchmarkRecording(b *testing.B) {
	arrays, err := filepath.Abs("testdata/application/arrays.py")
	if err != nil {
		b.Fatal(err)
	}
	folder := b.TempDir()
	measure(b, folder, strings.Fields("ffmpeg -f lavfi -i testsrc=s=640x480 -frames 1 in.png")...)
	for _, program := range [][]string{
		strings.Fields("ffmpeg -init_hw_device opencl=o -filter_hw_device o -f lavfi -i testsrc=s=320x240:r=10:d=1 " +
			"-vf format=rgba,hwupload,unsharp_opencl,avgblur_opencl,hwdownload,format=rgba -f null -"),
		{"/usr/bin/python3", arrays},
		strings.Fields("clFFT-client -x 256 -y 256 -p 1"),
		strings.Fields("gegl in.png -o out.png -- gegl:box-blur radius=3 gegl:brightness-contrast contrast=1.2"),
	} {
		b.Run(filepath.Base(program[0]), func(b *testing.B) {
			measureRecording(b, folder, program...) // which fills the caches
			var alone, recorded, replayed cost
			add := func(sum *cost, c cost) {
				sum.wall += c.wall
				sum.cpu += c.cpu
			}
			for b.Loop() {
				add(&alone, measure(b, folder, program...))
				add(&recorded, measureRecording(b, folder, append([]string{"--no-replay"}, program...)...))
				add(&replayed, measureRecording(b, folder, program...))
			}
			b.ReportMetric(alone.cpu.Seconds()/float64(b.N), "cpu-s-alone")
			b.ReportMetric(recorded.wall.Seconds()/alone.wall.Seconds(), "x-wall")
			b.ReportMetric(recorded.cpu.Seconds()/alone.cpu.Seconds(), "x-cpu")
			b.ReportMetric(replayed.cpu.Seconds()/alone.cpu.Seconds(), "x-cpu-with-replay")
		})
	}
}

// BenchmarkLongRecording records and replays calls that do not fold, with 2 GiB of distinct data for 100,000 of them.
func BenchmarkLongRecording(b *testing.B) {
	program := application(b)
	for _, calls := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			folder := b.TempDir()
			var recording, replay cost
			for b.Loop() {
				recording = measureRecording(b, folder, "--no-replay", program, "many", fmt.Sprint(calls), fmt.Sprint(calls*2048/100_000))
				replay = measure(b, folder, filepath.Join(built, "clplan"), "run", "rec")
			}
			b.ReportMetric(recording.cpu.Seconds(), "cpu-s-record")
			b.ReportMetric(recording.peakMiB, "MiB-record")
			b.ReportMetric(replay.cpu.Seconds(), "cpu-s-replay")
			b.ReportMetric(replay.peakMiB, "MiB-replay")
		})
	}
}
