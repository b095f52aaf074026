// Package oracle lets one driver say what a plan's own kernels should write on another.
// What they wrote on the reference is kept on disk, in files that are named by their content.
package oracle

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/check"
)

// Reference is a run of one case on the reference device.
type Reference struct {
	Device device.Info
	// Folder holds the snapshots' files.
	Folder    string
	Snapshots []Snapshot
	Tolerance check.Tolerance
}

// Snapshot is what an object, or part of it, held after a step.
type Snapshot struct {
	// Moment says which object and step, in words. Two runs that take the same path have the same moments.
	Moment string
	// Hash names the file.
	Hash string
}

// Path is that of a snapshot's file.
func (r *Reference) Path(s Snapshot) string { return filepath.Join(r.Folder, s.Hash) }

// Name describes the reference's device.
func (r *Reference) Name() string { return fmt.Sprintf("%s (%s)", r.Device.Name(), r.Device.Platform) }

// Disagreement names the first moment at which another run of the same case differs. It is empty if there is none.
func (r *Reference) Disagreement(other *Reference) string {
	for i, s := range r.Snapshots {
		if i >= len(other.Snapshots) || other.Snapshots[i] != s {
			return s.Moment
		}
	}
	if len(other.Snapshots) > len(r.Snapshots) {
		return other.Snapshots[len(r.Snapshots)].Moment
	}
	return ""
}

var errTolerance = errors.New("expected a bound such as 4ulp, 1e-5 (relative) or 1abs, or several with commas between them")

// SetTolerance reads a text such as "4ulp" or "1e-5,1e-9abs".
func (r *Reference) SetTolerance(text string) error {
	var tolerance check.Tolerance
	for bound := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(text, " ", "")), ",") {
		var err error
		if count, isULP := strings.CutSuffix(bound, "ulp"); isULP {
			tolerance.ULP, err = strconv.ParseUint(count, 10, 63)
		} else if amount, isAbsolute := strings.CutSuffix(bound, "abs"); isAbsolute {
			tolerance.Abs, err = parseBound(amount)
		} else {
			tolerance.Rel, err = parseBound(strings.TrimSuffix(bound, "rel"))
		}
		if err != nil {
			return fmt.Errorf("%w, not %q", errTolerance, text)
		}
	}
	// Whoever writes 4 means 4ulp or 4abs, and would get a check that hardly ever fails.
	if tolerance.Rel >= 1 {
		return fmt.Errorf("a bare number is a fraction, and must be less than 1; write %[1]vulp or %[1]vabs", tolerance.Rel)
	}
	r.Tolerance = tolerance
	return nil
}

func parseBound(text string) (float64, error) {
	bound, err := strconv.ParseFloat(text, 64)
	if err == nil && (!(bound >= 0) || math.IsInf(bound, 0)) {
		return 0, errTolerance
	}
	return bound, err
}
