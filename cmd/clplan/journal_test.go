package main

import (
	"bytes"
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestJournalKeepsTheLatestVerdictAndSurvivesAFailedWrite(t *testing.T) {
	folder := t.TempDir()
	var stderr bytes.Buffer
	j := &journal{stderr: &stderr}
	j.start([]outputFile{{target: filepath.Join(folder, "a.md")}, {target: filepath.Join(folder, "b.xml")}},
		report.Results{FormatVersion: report.FormatVersion, NotRun: 3, Cases: []report.Case{}})
	j.add(journalEntry{Index: 2, Case: &report.Case{ID: "third", Status: report.Pass}})
	_ = j.files[0].Close()
	j.add(journalEntry{Index: 0, Case: &report.Case{ID: "first", Status: report.Pass}})
	j.add(journalEntry{Index: 2, Case: &report.Case{ID: "third", Status: report.Crash}})
	j.close(false)
	if strings.Count(stderr.String(), "cannot be saved") != 1 {
		t.Errorf("want one warning, got\n%s", &stderr)
	}
	reader := resultsReader{stderr: io.Discard}
	got, err := reader.readAll([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	want := []report.Case{{ID: "first", Status: report.Pass}, {ID: "third", Status: report.Crash}}
	if !reflect.DeepEqual(got.Cases, want) || got.NotRun != 1 || !got.Unfinished {
		t.Errorf("%+v", got)
	}
}
