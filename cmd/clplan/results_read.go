package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clplan/clplan/report"
)

// savedRun is the content of a results file or of a journal.
type savedRun struct {
	results        *report.Results
	journalRunID   string
	journalEntries int
}

// resultsReader gathers saved results. Where a file has a journal beside it, the journal
// is of a later run that never replaced the file, and is read in its place.
type resultsReader struct {
	stdin  io.Reader
	stderr io.Writer

	runs []savedRun
	// read lists the files that were read, and superseded those that a journal stood in for.
	read       []string
	superseded []string
}

// readAll merges files, the results in folders, and stdin.
func (r *resultsReader) readAll(args []string) (*report.Results, error) {
	var failures problems
	for _, arg := range args {
		paths := resultsIn(arg)
		if paths == nil {
			failures = append(failures, fmt.Errorf("the folder %s holds no .json files", arg))
		}
		for _, path := range paths {
			path = r.preferJournal(path)
			if err := r.readOne(path); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", path, err))
			}
		}
	}
	if failures != nil {
		return nil, failures
	}
	var parts []*report.Results
	for _, run := range r.runs {
		parts = append(parts, run.results)
	}
	return report.Merge(parts[0], parts[1:]...), nil
}

// resultsIn lists a folder's JSON files, and the --out files that have a journal. Anything else stands for itself.
func resultsIn(arg string) []string {
	entries, err := os.ReadDir(arg)
	if err != nil {
		return []string{arg}
	}
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(arg, strings.TrimSuffix(entry.Name(), journalSuffix))
		if formatOf(path) == "json" || formatOf(path) != "" && journalBeside(path) != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// journalBeside is empty if the file has no journal.
func journalBeside(path string) string {
	target, err := followLinks(path)
	if err != nil || path == "-" || !exists(target+journalSuffix) {
		return ""
	}
	return target + journalSuffix
}

func (r *resultsReader) preferJournal(path string) string {
	journalPath := journalBeside(path)
	if journalPath == "" {
		return path
	}
	fmt.Fprintf(r.stderr, "clplan: reading %s, since its run has not written %s\n", journalPath, path)
	if _, err := os.Stat(path); err == nil && formatOf(path) == "json" {
		r.superseded = append(r.superseded, path)
		fmt.Fprintf(r.stderr, "clplan: the earlier %s is left out; see it with clplan report - < %[1]s\n", path)
	}
	return journalPath
}

func (r *resultsReader) readOne(path string) error {
	source := r.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer func() { _ = file.Close() }()
		source = file
		r.read = append(r.read, path)
	}
	content := bufio.NewReader(source)
	if !isJournal(content) {
		results, err := report.Read(content)
		r.runs = append(r.runs, savedRun{results: results})
		return err
	}
	run, err := readJournal(content)
	if err != nil {
		return err
	}
	// A run has a journal for each --out file. The longest is the most complete.
	known := slices.IndexFunc(r.runs, func(other savedRun) bool { return other.journalRunID == run.journalRunID })
	if known < 0 {
		r.runs = append(r.runs, run)
	} else if run.journalEntries > r.runs[known].journalEntries {
		r.runs[known] = run
	}
	return nil
}
