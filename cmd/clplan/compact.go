package main

import (
	"runtime/debug"
	"slices"
	"unique"

	"github.com/clplan/clplan/report"
)

// tuneCollectorFor collects garbage sooner in a large run, where the results would otherwise take twice their size.
func tuneCollectorFor(cases int) {
	const manyCases, percentOfGarbage = 10_000, 20
	if cases >= manyCases {
		debug.SetGCPercent(percentOfGarbage)
	}
}

// compact makes a case share the text that cases have in common, and drops the spare room in its lists.
func compact(c *report.Case) {
	intern(&c.Plan, &c.Description, &c.Reason)
	d := &c.Device
	intern(&d.Name, &d.Type, &d.Vendor, &d.Version, &d.Driver, &d.Platform, &d.PlatformVersion)
	c.Axes = compactParams(c.Axes)
	c.Params = compactParams(c.Params)
	c.Rows = compactRows(c.Rows)
	c.Untimed = compactRows(c.Untimed)
}

func compactParams(params []report.Param) []report.Param {
	for i := range params {
		intern(&params[i].Name, &params[i].Value)
	}
	return slices.Clone(params)
}

func compactRows(rows []report.Row) []report.Row {
	for i := range rows {
		row := &rows[i]
		intern(&row.Section, &row.Verb, &row.Label, &row.Call, &row.NoRate, &row.Caveat)
		row.HostNS = slices.Clone(row.HostNS)
		row.DeviceNS = slices.Clone(row.DeviceNS)
	}
	return slices.Clone(rows)
}

func intern(texts ...*string) {
	for _, text := range texts {
		*text = unique.Make(*text).Value()
	}
}
