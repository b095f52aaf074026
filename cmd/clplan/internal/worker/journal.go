package worker

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/clplan/clplan/report"
)

// journal saves a case as it runs, so that a crash loses at most one loop.
// Each entry holds what is new since the last.
type journal struct {
	file  *os.File
	saved []progress // of each row
	// findings changes whenever the findings do.
	findings int
}

type progress struct{ host, overlap, checks int }

func openJournal(folder string) (*journal, error) {
	file, err := os.OpenFile(filepath.Join(folder, journalFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return &journal{file: file}, err
}

// reset starts the next case. The supervisor has emptied the file.
func (j *journal) reset() { j.saved, j.findings = nil, 0 }

// entry holds only the rows that have changed, by index.
type entry struct {
	Checks, Failures int
	Rows             map[int]report.Row `json:",omitempty"`
	Untimed          []report.Row       `json:",omitempty"`
	Findings         []report.Finding   `json:",omitempty"`
}

func (j *journal) save(result *report.Case) error {
	e := entry{result.Checks, result.Failures, map[int]report.Row{}, result.Untimed, nil}
	if changes := len(result.Findings) + result.Failures; changes != j.findings {
		e.Findings, j.findings = result.Findings, changes
	}
	for i, row := range result.Rows {
		now := progress{len(row.HostNS), len(row.Overlap), row.Checks}
		if i == len(j.saved) {
			j.saved = append(j.saved, progress{})
		} else if j.saved[i] == now {
			continue
		}
		old := j.saved[i]
		row.HostNS, row.Overlap, row.DeviceNS = row.HostNS[old.host:], row.Overlap[old.overlap:], row.DeviceNS[min(old.host, len(row.DeviceNS)):]
		e.Rows[i], j.saved[i] = row, now
	}
	return json.NewEncoder(j.file).Encode(e)
}

// replay adds to result whatever a dead worker's journal holds. Its last entry may be cut short.
func replay(folder string, result *report.Case) {
	file, err := os.Open(filepath.Join(folder, journalFile))
	if err != nil {
		return // the worker died before it had one
	}
	defer func() { _ = file.Close() }()
	for decoder := json.NewDecoder(file); ; {
		var e entry
		if decoder.Decode(&e) != nil {
			return
		}
		result.Checks, result.Failures, result.Untimed = e.Checks, e.Failures, e.Untimed
		if e.Findings != nil {
			result.Findings = e.Findings
		}
		for _, i := range slices.Sorted(maps.Keys(e.Rows)) {
			if i >= len(result.Rows) {
				result.Rows = append(result.Rows, e.Rows[i])
				continue
			}
			old, row := result.Rows[i], e.Rows[i]
			row.HostNS, row.Overlap, row.DeviceNS = append(old.HostNS, row.HostNS...), append(old.Overlap, row.Overlap...), append(old.DeviceNS, row.DeviceNS...)
			if len(row.DeviceNS) != len(row.HostNS) {
				row.DeviceNS = nil
			}
			result.Rows[i] = row
		}
	}
}
