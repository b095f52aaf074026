package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/clplan/clplan/report"
)

func isJournal(content *bufio.Reader) bool {
	const start = `{"clplan_journal":`
	first, _ := content.Peek(len(start)) // what is shorter is no journal
	return string(first) == start
}

// readJournal returns what a run had finished. A last line that was cut short is left out.
func readJournal(content *bufio.Reader) (savedRun, error) {
	var header journalHeader
	if err := readJournalLine(content, &header); err != nil {
		return savedRun{}, fmt.Errorf("line 1 of the journal is damaged: %w", err)
	}
	if header.Version != journalVersion {
		return savedRun{}, fmt.Errorf("this journal has version %d, and this clplan reads %d", header.Version, journalVersion)
	}
	results := header.Results
	results.Unfinished = true
	cases := map[int]*report.Case{}
	entries := 0
	for ; ; entries++ {
		var entry journalEntry
		err := readJournalLine(content, &entry)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return savedRun{}, fmt.Errorf("line %d of the journal is damaged: %w", entries+2, err)
		}
		if entry.Case != nil {
			cases[entry.Index] = entry.Case
		}
		if entry.Finished {
			results.Unfinished = false
		}
	}
	for _, index := range slices.Sorted(maps.Keys(cases)) {
		results.Cases = append(results.Cases, *cases[index])
	}
	results.NotRun -= len(cases)
	results.Private = nil
	listNamesFound(&results, header.Results.Private)
	checked, err := validateAsSaved(&results)
	return savedRun{results: checked, journalRunID: header.RunID, journalEntries: entries}, err
}

// readJournalLine gives io.EOF unless there is a whole line.
func readJournalLine[T journalHeader | journalEntry](content *bufio.Reader, into *T) error {
	line, err := content.ReadBytes('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, into)
}

// validateAsSaved puts results through the checks that a saved file gets.
func validateAsSaved(results *report.Results) (*report.Results, error) {
	content, err := json.Marshal(results)
	if err != nil {
		return nil, err
	}
	return report.Read(bytes.NewReader(content))
}
