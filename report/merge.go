package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// runs are the runs that the cases came from.
func (r *Results) runs() []Results {
	if len(r.Runs) > 0 {
		return r.Runs
	}
	return []Results{*r}
}

// separate undoes Merge.
func (r *Results) separate() []Results {
	runs := slices.Clone(r.runs())
	for i := range runs {
		runs[i].Cases = []Case{}
		runs[i].Missing = nil
	}
	for _, c := range r.Cases {
		run := &runs[c.Run]
		c.Run = 0
		run.Cases = append(run.Cases, c)
	}
	return runs
}

// Merge joins shards, devices and repeated runs. It drops nothing but a run that is given twice.
func Merge(first *Results, more ...*Results) *Results {
	var runs []Results
	var private []string
	for _, part := range append([]*Results{first}, more...) {
		private = append(private, part.Private...)
		for _, run := range part.separate() {
			run.Private = nil
			if !slices.ContainsFunc(runs, func(other Results) bool { return reflect.DeepEqual(run, other) }) {
				runs = append(runs, run)
			}
		}
	}
	merged := runs[0]
	if len(runs) > 1 {
		merged = Results{FormatVersion: FormatVersion, Seed: merged.Seed, Version: merged.Version, Started: merged.Started, Command: merged.Command, Host: merged.Host, Cases: []Case{}}
		for i, run := range runs {
			for _, c := range run.Cases {
				c.Run = i
				merged.Cases = append(merged.Cases, c)
			}
			for _, axis := range run.Swept {
				merged.Swept = appendNew(merged.Swept, axis)
			}
			run.Cases = []Case{}
			merged.NotRun += run.NotRun
			merged.Unfinished = merged.Unfinished || run.Unfinished
			merged.Runs = append(merged.Runs, run)
		}
	}
	merged.Baseline = mergeBaselineNotes(runs)
	slices.Sort(private)
	merged.Private = slices.Compact(private)
	merged.Missing = missingShards(runs)
	return &merged
}

// settings are the flags that decide which cases there are, and what they do.
func (r *Results) settings() (args []string) {
	for i := 1; i < len(r.Command); i++ {
		if slices.Contains([]string{"--set", "--sweep", "--case", "--loops", "--warmup"}, r.Command[i-1]) {
			args = append(args, r.Command[i-1], r.Command[i])
		}
	}
	return args
}

// runKey is the same for the shards of one run, wherever their machines keep the plans.
func (r *Results) runKey() string {
	parts := append(r.settings(), fmt.Sprintf("%s %d %d", r.Version, r.Seed, r.Shards))
	for _, s := range r.Plans {
		parts = append(parts, s.plainText())
	}
	return strings.Join(parts, "\x00")
}

// plainText is the same on a machine whose checkout has other line endings.
func (s Source) plainText() string { return strings.ReplaceAll(s.Text, "\r\n", "\n") }

// missingShards looks for a whole set of shards on each kind of device.
func missingShards(runs []Results) (missing []string) {
	sharded := slices.DeleteFunc(slices.Clone(runs), func(r Results) bool { return r.Shards == 0 })
	sets := groupBy(sharded, (*Results).runKey)
	for _, set := range sets {
		var empty []int // a shard with no cases names no device
		var devices []Device
		shards := map[Device][]int{}
		for _, run := range set {
			if len(run.Cases) == 0 {
				empty = append(empty, run.Shard)
			}
			for _, c := range run.Cases {
				kind := c.Device.withoutIndex()
				devices = appendNew(devices, kind)
				shards[kind] = appendNew(shards[kind], run.Shard)
			}
		}
		if devices == nil {
			devices = []Device{{}}
		}
		for _, d := range devices {
			if absent := absentShards(slices.Concat(empty, shards[d]), set[0].Shards); absent != "" {
				text := fmt.Sprintf("Missing: %s of %d", absent, set[0].Shards)
				if d.Name != "" {
					text += fmt.Sprintf(" on %s, driver %s", d.Name, d.Driver)
				}
				if len(sets) > 1 {
					text += fmt.Sprintf(", of the run with seed %d at %s. Shards belong together only if their plans, settings, seed and clplan are the same",
						set[0].Seed, set[0].Started.UTC().Format("2006-01-02 15:04:05"))
				}
				missing = append(missing, text+".")
			}
		}
	}
	return missing
}

func absentShards(present []int, all int) string {
	const limit = 16
	var absent []string
	for shard := 1; shard <= all && len(absent) <= limit; shard++ {
		if !slices.Contains(present, shard) {
			absent = append(absent, fmt.Sprint(shard))
		}
	}
	switch {
	case len(absent) == 0:
		return ""
	case len(absent) == 1:
		return "shard " + absent[0]
	case len(absent) > limit:
		absent[limit] = "and more"
	}
	return "shards " + strings.Join(absent, ", ")
}
