package report_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/clplan/clplan/report"
)

// This saves results as JSON, reads them back and lists the cases that count against the run.
func Example() {
	results := &report.Results{FormatVersion: report.FormatVersion, Cases: []report.Case{
		{ID: "copy/size=64", Plan: "copy", Status: report.Pass, Checks: 1},
		{ID: "copy/size=4096", Plan: "copy", Status: report.Fail, Checks: 1, Failures: 1, Reason: "3 bytes are wrong"},
	}}
	var saved bytes.Buffer
	if err := report.Render(&saved, results, "json", report.Options{}); err != nil {
		log.Fatal(err)
	}
	loaded, err := report.Read(&saved)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range loaded.Cases {
		if c.Alarming() {
			fmt.Printf("%s %s: %s\n", c.Status, c.ID, c.Reason)
		}
	}
	// Output: fail copy/size=4096: 3 bytes are wrong
}
