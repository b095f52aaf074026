package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/clplan/clplan/report"
)

// A journal holds a run's results until its --out file is written, and lies beside that file.
// It is lines of JSON: a journalHeader, then a journalEntry for each case as it ends.
const (
	journalSuffix  = ".journal"
	journalVersion = 1
)

type journalHeader struct {
	Version int `json:"clplan_journal"`
	// RunID is the same in the journals of one run's several --out files.
	RunID string `json:"run_id"`
	// Results have no cases yet, so NotRun counts them all.
	Results report.Results `json:"results"`
}

// journalEntry is a case, or the last line of a run that was not cut short.
type journalEntry struct {
	// Index is the case's place in the run. A later entry replaces an earlier one with the same index.
	Index    int          `json:"index"`
	Case     *report.Case `json:"case,omitempty"`
	Finished bool         `json:"finished,omitempty"`
}

// journal writes a run's journals. An error is printed, but does not stop the run.
type journal struct {
	stderr io.Writer
	lock   sync.Mutex
	files  []*journalFile
	synced time.Time
	// After --resume, continuedRunID is that of the journal that was read, and carried are the cases that had ended.
	continuedRunID string
	carried        []journalEntry
}

type journalFile struct {
	*os.File
	// broken is set by a failed write. Nothing may follow it, since it may have left half a line.
	broken bool
}

// start makes a journal beside each file.
func (j *journal) start(files []outputFile, results report.Results) {
	results.Private = machineNames() // the cases to come may hold any of them
	header := journalHeader{Version: journalVersion, RunID: rand.Text(), Results: results}
	for _, out := range files {
		file, err := j.create(out.journalPath(), header)
		if err != nil {
			j.warn(err)
			continue
		}
		j.files = append(j.files, &journalFile{File: file})
	}
}

// create replaces the journal of a run that is resumed in one step, so that its cases are never off the disk.
func (j *journal) create(path string, header journalHeader) (*os.File, error) {
	if !j.isContinuing(path) {
		if err := setJournalAside(path, j.stderr); err != nil {
			return nil, err
		}
	}
	err := replaceFile(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		failures := []error{encoder.Encode(header)}
		for _, entry := range j.carried {
			failures = append(failures, encoder.Encode(entry))
		}
		return cmp.Or(failures...)
	})
	if err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

// setJournalAside keeps another run's journal under a name that is read only when asked for.
func setJournalAside(path string, stderr io.Writer) error {
	if !exists(path) {
		return nil
	}
	aside := path
	for number := 1; exists(aside); number++ {
		aside = fmt.Sprintf("%s.%d", path, number)
	}
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	fmt.Fprintf(stderr, "clplan: the journal of an unfinished run is now %s; clplan report opens it\n", aside)
	return nil
}

func (j *journal) warn(err error) {
	fmt.Fprintf(j.stderr, "clplan: cases cannot be saved as they end, but the run goes on: %v\n", err)
}

func (j *journal) add(entry journalEntry) {
	j.lock.Lock()
	defer j.lock.Unlock()
	// A driver can take the machine down, but waiting for the disk after every short case would be slow.
	flush := time.Since(j.synced) > time.Second
	for _, file := range j.files {
		if file.broken {
			continue
		}
		err := json.NewEncoder(file).Encode(entry)
		if err == nil && flush {
			err = file.Sync()
		}
		if err != nil {
			file.broken = true
			j.warn(err)
		}
	}
	if flush {
		j.synced = time.Now()
	}
}

// close removes the journals if the results are saved, and otherwise says where they are.
func (j *journal) close(saved bool) {
	for _, file := range j.files {
		info, err := file.Stat()
		_ = file.Close() // every write has been checked
		if err != nil || !isPathOf(file.Name(), info) {
			continue // another run has taken the name
		}
		if !saved {
			fmt.Fprintf(j.stderr, "clplan: %s is kept; clplan report opens it\n", file.Name())
		} else if err := os.Remove(file.Name()); err != nil {
			printError(j.stderr, err)
		}
	}
}
