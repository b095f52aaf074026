package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

var imagePlans = []string{"imagemap", "imagereadwrite", "imagecopy", "imagebuffercopy", "imageprepinned"}

func TestImagePlans(t *testing.T) {
	eachSystemDriver(t, func(t *testing.T, driver string) {
		whole := sets("width=40", "height=12")
		if thorough && driver != "oclgrind" {
			whole = nil // the plans' own size
		}
		for _, region := range [][]string{whole, oddRegion} {
			for _, flag := range []string{"", "USE_HOST_PTR", "COPY_HOST_PTR", "ALLOC_HOST_PTR"} {
				args := slices.Concat(imagePlans, region, []string{"--sweep", "format=RGBA/UNSIGNED_INT32,RGBA/UNSIGNED_INT8", "--warmup", "0", "--loops", "2"})
				if flag != "" {
					args = append(args, sets("in_flags=[READ_ONLY, "+flag+"]", "out_flags=[WRITE_ONLY, "+flag+"]", "copy_flags="+flag)...)
				}
				mustPass(t, driver, on(driver).run(t, args...), 10)
			}
		}
	})
}

func TestImageParams(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		params := sets("width=33", "height=9", "origin=[1, 2]", "repeats=2", "passes=3", "launches=2", "map_rw=true", "data={value: 7}")
		o := on(driver).run(t, slices.Concat(imagePlans, params, []string{"--loops", "3", "--warmup", "1"})...)
		mustPass(t, driver, o, 5)
		for _, c := range o.Cases {
			if row := findRow(t, c, "clEnqueueNDRangeKernel"); row.Bytes != 32*7*16*3 || len(row.HostNS) != 6 || row.NoRate != "" || row.Caveat == "" {
				t.Errorf("%s: the kernel's row is %+v", c.ID, row)
			}
		}
	})
}

func TestRowsOfImageCopy(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		c := on(driver).run(t, append(sets("width=16", "height=8"), "imagecopy")...).Cases[0]
		var calls []string
		for _, row := range c.Rows {
			calls = append(calls, strings.TrimPrefix(row.Call, "clEnqueue"))
			moves := !strings.Contains(strings.ToLower(row.Call), "map") && row.Call != "loop"
			if len(row.HostNS) != 8 || slices.Min(row.HostNS) <= 0 || moves != (row.Bytes == 2048) || !moves && row.Bytes != 0 {
				t.Errorf("row %+v", row)
			}
			// rusticl's timestamps are constants.
			if timed := row.DeviceNS != nil; row.Call == "clEnqueueNDRangeKernel" && (driver == "rusticl" && timed || driver == "pocl" && !timed) {
				t.Errorf("the kernel's device times are %v", row.DeviceNS)
			}
		}
		const want = "MapImage,host write,UnmapMemObject,CopyImage,NDRangeKernel,NDRangeKernel,CopyImage,MapImage,host read,UnmapMemObject,loop"
		if got := strings.Join(calls, ","); got != want || c.Checks != 24 || len(c.Untimed) != 4 {
			t.Errorf("calls %s, %d checks, %d untimed rows", got, c.Checks, len(c.Untimed))
		}
	})
}

func TestOtherBundledPlans(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		small := []string{"--set", "size=64KiB", "--set", "passes=2", "--loops", "2", "--warmup", "1"}
		mustPass(t, driver, on(driver).run(t, append(small, "hostbaseline", "overlap", "copycompute")...), 5)
		mustPass(t, driver, on(driver).run(t, append(sets("width=301", "height=77"), "partialcopy", "--loops", "2")...), 6)
		mustPass(t, driver, on(driver).run(t, "kernelargs-random", "--shard", "1/14"), 8)
	})
}

func TestPartialCopyAtFullSize(t *testing.T) {
	t.Parallel()
	shards := 6
	if thorough {
		shards = 1
	}
	o := on("pocl").run(t, "partialcopy", "--shard", "1/"+strconv.Itoa(shards))
	mustPass(t, "pocl", o, 6/shards)
	side, err := strconv.ParseInt(o.Cases[0].Params[0].Value, 10, 64)
	if images := 2 * 2 * side * side; err != nil || o.peakBytes > images+300<<20 {
		t.Errorf("%d MiB at the peak, for images of %d MiB (%v)", o.peakBytes>>20, images>>20, err)
	}
}

func TestMultiDevice(t *testing.T) {
	t.Parallel()
	mustPass(t, "pocl", on("pocl").with("POCL_DEVICES=pthread basic").run(t, "multidevice"), 1)
	if o := on("pocl").run(t, "multidevice"); o.code != 3 || o.Cases[0].Status != report.Skip || !strings.Contains(o.Cases[0].Reason, "2 devices") {
		t.Errorf("with one device: exit code %d, %+v", o.code, o.Cases[0])
	}
	o := on("pocl").with("POCL_DEVICES=pthread basic").run(t, "hostbaseline", "--device", "all", "--loops", "1")
	if mustPass(t, "pocl", o, 2); o.Cases[0].Device.Name == o.Cases[1].Device.Name {
		t.Errorf("--device all ran twice on %s", o.Cases[0].Device.Name)
	}
}

func TestOverlapIsSplitUp(t *testing.T) {
	t.Parallel()
	for _, c := range on("pocl").run(t, "overlap", "--set", "size=1MiB", "--set", "passes=4", "--loops", "5").Cases {
		row := findRow(t, c, "overlap")
		if len(row.Overlap) != 5 {
			t.Fatalf("%s: %+v", c.ID, row)
		}
		for _, s := range row.Overlap {
			if s.HostNS <= 0 || s.DeviceNS <= 0 || s.HideableNS != min(s.HostNS, s.DeviceNS) || c.ID == "overlap/serial=true" && s.HiddenNS != 0 {
				t.Errorf("%s: %+v", c.ID, s)
			}
		}
	}
}
