package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read opens results that were saved as JSON, in UTF-8 or, after a byte order mark, UTF-16.
// In results of version 0.1.0, it leaves out samples below zero and gives each finding a Kind.
func Read(r io.Reader) (*Results, error) {
	content, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, err
	}
	// The version comes first, since a newer one may give a field another type.
	var header struct {
		FormatVersion int `json:"format_version"`
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	switch err := decoder.Decode(&header); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is cut short: its JSON ends too early")
	case err != nil || header.FormatVersion < 1:
		return nil, errors.New("these are not clplan's results, which come from clplan run --out FILE.json")
	case header.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("a newer clplan wrote this file, in format_version %d; this one reads %d", header.FormatVersion, FormatVersion)
	case decoder.More():
		return nil, errors.New("more follows the results; keep each run in a file of its own")
	}
	var results Results
	err = json.Unmarshal(content, &results)
	if err == nil {
		err = results.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("the results are damaged: %w", err)
	}
	for at := range results.Cases {
		c := &results.Cases[at]
		for i := range c.Rows {
			c.Rows[i].dropNegativeSamples()
		}
		for i, f := range c.Findings {
			c.kindsAreGuessed = c.kindsAreGuessed || f.Kind == ""
			c.Findings[i].Kind = cmp.Or(f.Kind, c.kindOfOldFinding(i))
		}
	}
	return &results, nil
}

func (r *Results) validate() error {
	if r.Cases == nil {
		return errors.New("there is no list of cases")
	}
	for _, run := range r.runs() {
		if run.Shard < 0 || run.Shard > run.Shards || run.Shard == 0 && run.Shards > 0 || run.NotRun < 0 {
			return fmt.Errorf("there can be no shard %d/%d with %d cases not run", run.Shard, run.Shards, run.NotRun)
		}
	}
	for _, c := range r.Cases {
		switch {
		case !slices.Contains(statuses, c.Status):
			return fmt.Errorf("case %q has the unknown status %q", c.ID, c.Status)
		case c.Run < 0 || c.Run >= len(r.runs()):
			return fmt.Errorf("case %q is of run %d, which is not listed", c.ID, c.Run)
		case c.Status == Pass && c.Failures > 0:
			return fmt.Errorf("case %q has the status %s, but failed checks", c.ID, c.Status)
		case slices.ContainsFunc(c.Rows, func(row Row) bool { return row.Bytes < 0 }):
			return fmt.Errorf("case %q has a negative size", c.ID)
		}
	}
	return nil
}

func isNegative(ns int64) bool { return ns < 0 }

// dropNegativeSamples does not raise them to zero, which would be a time that nobody measured.
func (r *Row) dropNegativeSamples() {
	if slices.ContainsFunc(r.DeviceNS, isNegative) {
		r.DeviceNS = nil
	}
	if !slices.ContainsFunc(r.HostNS, isNegative) {
		return
	}
	all := r.HostNS
	r.HostNS = keepWhereNotNegative(all, all)
	r.DeviceNS = keepWhereNotNegative(r.DeviceNS, all)
	r.Overlap = keepWhereNotNegative(r.Overlap, all)
	if r.NoRate == "" && r.Bytes > 0 {
		r.NoRate = "some samples were below zero, so the others are in doubt"
	}
}

// keepWhereNotNegative keeps a row's lists in step with its host times.
func keepWhereNotNegative[T any](samples []T, hostNS []int64) []T {
	kept := samples[:0:0]
	for i, sample := range samples {
		if i >= len(hostNS) || hostNS[i] >= 0 {
			kept = append(kept, sample)
		}
	}
	return kept
}
