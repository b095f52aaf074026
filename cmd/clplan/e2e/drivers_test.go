package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// drivers are those that CLPLAN_TEST_DRIVERS names (default: pocl). One that is missing fails.
// An absolute path there is a folder of .icd files.
var drivers = strings.Fields(cmp.Or(os.Getenv("CLPLAN_TEST_DRIVERS"), "pocl"))

// thorough is set when the drivers are named, as in CI. Tests then try every combination instead of a sample, and large sizes.
var thorough = os.Getenv("CLPLAN_TEST_DRIVERS") != ""

// systemDrivers has the library of each driver that comes from the system's packages.
var systemDrivers = map[string]string{
	"pocl":     "libpocl.so.2",
	"rusticl":  "libRusticlOpenCL.so.1",
	"oclgrind": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
	"none":     "",
}

// condaDrivers are those that `.ci/install ci` puts in the user's cache folder.
var condaDrivers = []string{"pocl7", "intel"}

// registerDrivers gives each driver a folder in built that holds only its .icd file.
func registerDrivers() error {
	var failures []error
	for driver, library := range systemDrivers {
		folder := filepath.Join(built, driver)
		failures = append(failures, os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, driver+".icd"), []byte(library+"\n"), 0o644))
	}
	for _, driver := range drivers {
		if slices.Contains(condaDrivers, driver) {
			failures = append(failures, registerCondaDriver(driver))
		}
	}
	return errors.Join(failures...)
}

func registerCondaDriver(driver string) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	vendors := filepath.Join(cache, "clplan", "drivers", driver, "etc", "OpenCL", "vendors")
	if !exists(vendors) {
		return fmt.Errorf("there is no %s; `.ci/install ci` installs the driver %s", vendors, driver)
	}
	return os.Symlink(vendors, filepath.Join(built, driver))
}

// on makes one driver the only one that clplan sees. On Intel's runtime, a layer keeps a known race from hanging cases by chance.
func on(driver string) environment {
	var layers environment
	if driver == "intel" {
		layers = environment{"OPENCL_LAYERS=" + filepath.Join(built, "keepqueues.so")}
	}
	return layers.withDriver(driver)
}

// withDriver changes the driver, and leaves the layers as they are.
func (e environment) withDriver(driver string) environment {
	if !filepath.IsAbs(driver) {
		driver = filepath.Join(built, driver)
	}
	return e.with(
		"OCL_ICD_VENDORS="+driver, "OCL_ICD_FILENAMES=",
		"RUSTICL_ENABLE=llvmpipe",
		"OCLGRIND_CHECK_API=1", "OCLGRIND_DATA_RACES=1",
	)
}

// eachDriver runs a test on every driver, in parallel with all other tests.
func eachDriver(t *testing.T, test func(t *testing.T, driver string)) {
	onDrivers(t, drivers, test)
}

// eachSystemDriver is for tests with many builds or cases. It leaves out condaDrivers, to keep CI short.
func eachSystemDriver(t *testing.T, test func(t *testing.T, driver string)) {
	isConda := func(driver string) bool { return slices.Contains(condaDrivers, driver) }
	onDrivers(t, slices.DeleteFunc(slices.Clone(drivers), isConda), test)
}

// onDrivers is for a feature that only some drivers have. It runs a test on those of them that CLPLAN_TEST_DRIVERS names.
func onDrivers(t *testing.T, wanted []string, test func(t *testing.T, driver string)) {
	t.Parallel()
	for _, driver := range wanted {
		t.Run(filepath.Base(driver), func(t *testing.T) {
			if !slices.Contains(drivers, driver) {
				t.Skip("CLPLAN_TEST_DRIVERS does not name this driver")
			}
			t.Parallel()
			test(t, driver)
		})
	}
}

// deviations match the ids of the bundled cases in which a driver is known to be wrong. docs/drivers.md has each.
// Such a case may also pass, so that a driver which mends its fault breaks no test.
var deviations = map[string]string{
	"pocl": `^callback-(on-error|releases)|^events-failures/.*=callback|` +
		`^threads/work=maps-of-one|(kind|from|to|view)=1d-buffer|^interleaved-rect|order=R/channel=(UN)?SIGNED.*kernel-read|order=[RA]/channel=HALF.*kernel|` +
		`^errors-images/fault=(no-|too-|wider)|fault=(writer|image-no-height|image-slice-pitch)`,
	"pocl7": `^loop-that-runs-once|^callback-on-error|^events-failures/.*=callback|` +
		`^threads/work=maps-of-one|view=1d-buffer|^interleaved-rect|order=R/channel=(UN)?SIGNED.*kernel-read|` +
		`^errors-images/fault=(no-|too-|wider)|fault=(writer|image-no-height|image-slice-pitch)`,
	"intel": `^smoke-pointers/memory=usm/route=table|^events-failures/command=(write|copy|marker)|` +
		`^indirect-pointers/memory=(host|device|shared)|fault=(map-(no-size|read-barred|write-barred)|rect-(past-end|odd-slice-pitch)|image-(no-height|slice-pitch)|pointer-without-flag)`,
	"rusticl": `^smoke-(views/made=1d-buffer|order/by=finish)|^programs-(printf/launch=(scalars|vectors)|errors/fault=not-a-binary)|^callback-(on-error|opens-barrier)|^events-failures/.*=callback|` +
		`(kind|from|to|view)=1d-(buffer|array)|^edges-backed/kind=1d/flag=USE|^struct-argument|` +
		`fault=(sub-misaligned-use|writer|image-(write-past-end|no-height|overlap|past-buffer))`,
	"oclgrind": `^smoke-order/by=threads|^smoke-views/made=.*HOST_PTR|^programs-(options|link/way=constant|errors/fault=(compile|link))|^edges-backed/kind=[^/]*/flag=[^/]*/padding=[1-9]`,
}

// mustPassOrDeviate also refuses a run that is mostly skips, which would pass anything.
func mustPassOrDeviate(t *testing.T, driver string, o outcome, leastPasses int) {
	t.Helper()
	known := regexp.MustCompile(cmp.Or(deviations[driver], "^$"))
	passes := 0
	for _, c := range o.Cases {
		if c.Status == report.Pass && c.Checks > 0 {
			passes++
		} else if c.Status != report.Skip && !c.Tolerated && (c.Status == report.Error || !known.MatchString(c.ID)) {
			t.Errorf("%s: %s: %s", c.ID, c.Status, c.Reason)
		}
	}
	if passes < leastPasses {
		t.Errorf("only %d cases passed, of %d", passes, len(o.Cases))
	}
	if driver == "oclgrind" && o.stderr != "" {
		t.Errorf("Oclgrind complains:\n%s", o.stderr)
	}
}

// Without its layer, Intel's runtime hangs in nearly every run of this plan, and now and then after any out-of-order queue.
func TestIntelIsKeptFromItsDeadlock(t *testing.T) {
	onDrivers(t, []string{"intel"}, func(t *testing.T, driver string) {
		mustPass(t, driver, on(driver).run(t, "found/short-lived-queue", "--timeout", "1m"), 1)
	})
}
