package worker

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/clplan/clplan/report"
)

// journal saves a case as it runs, after each loop and each finding. Each entry holds what is
// new since the last. The rowLog has what came after.
type journal struct {
	file  *os.File
	saved []progress // of each row
	// findingsVersion changes whenever the findings do.
	findingsVersion int
}

type progress struct{ host, overlap, checks int }

func openJournal(folder string) (*journal, error) {
	file, err := os.OpenFile(filepath.Join(folder, journalFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return &journal{file: file}, err
}

// emptyJournal is for the supervisor. Truncating even an empty file is a write to the disk's own journal.
func emptyJournal(folder string) error {
	path := filepath.Join(folder, journalFile)
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return err
	}
	return os.Truncate(path, 0)
}

// reset starts the next case. The supervisor has emptied the file.
func (j *journal) reset() {
	j.saved = nil
	j.findingsVersion = 0
}

// entry holds only the rows that have changed, by index.
type entry struct {
	Checks, Failures int
	Rows             map[int]report.Row `json:",omitempty"`
	Untimed          []report.Row       `json:",omitempty"`
	Findings         []report.Finding   `json:",omitempty"`
}

func (j *journal) save(result *report.Case) error {
	e := entry{Checks: result.Checks, Failures: result.Failures, Rows: map[int]report.Row{}, Untimed: result.Untimed}
	version := len(result.Findings) + result.Failures
	if version != j.findingsVersion {
		e.Findings = result.Findings
		j.findingsVersion = version
	}
	for i, row := range result.Rows {
		now := progress{len(row.HostNS), len(row.Overlap), row.Checks}
		if i == len(j.saved) {
			j.saved = append(j.saved, progress{})
		} else if j.saved[i] == now {
			continue
		}
		old := j.saved[i]
		row.HostNS = row.HostNS[old.host:]
		row.Overlap = row.Overlap[old.overlap:]
		row.DeviceNS = row.DeviceNS[min(old.host, len(row.DeviceNS)):]
		e.Rows[i] = row
		j.saved[i] = now
	}
	return json.NewEncoder(j.file).Encode(e)
}

// replayJournal adds to result whatever a dead worker's journal holds. Its last entry may be cut short.
func replayJournal(folder string, result *report.Case) {
	file, err := os.Open(filepath.Join(folder, journalFile))
	if err != nil {
		return // the worker died before it had one
	}
	defer func() { _ = file.Close() }()
	decoder := json.NewDecoder(file)
	for {
		var e entry
		if decoder.Decode(&e) != nil {
			return
		}
		result.Checks = e.Checks
		result.Failures = e.Failures
		result.Untimed = e.Untimed
		if e.Findings != nil {
			result.Findings = e.Findings
		}
		for _, i := range slices.Sorted(maps.Keys(e.Rows)) {
			if i >= len(result.Rows) {
				result.Rows = append(result.Rows, e.Rows[i])
				continue
			}
			old := result.Rows[i]
			row := e.Rows[i]
			row.HostNS = append(old.HostNS, row.HostNS...)
			row.Overlap = append(old.Overlap, row.Overlap...)
			row.DeviceNS = append(old.DeviceNS, row.DeviceNS...)
			if len(row.DeviceNS) != len(row.HostNS) {
				row.DeviceNS = nil
			}
			result.Rows[i] = row
		}
	}
}
