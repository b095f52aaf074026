package report

import (
	"fmt"
	"slices"
	"strings"
)

func (d Device) describe() []Param {
	if d.Name == "" {
		return nil
	}
	return []Param{
		{"Device", fmt.Sprintf("%s (%s, %s)", d.Name, d.Type, d.Vendor)},
		{"Driver", d.Driver + ", " + d.Version},
		{"Platform", d.Platform + ", " + strings.Join(strings.Fields(d.PlatformVersion), " ")},
	}
}

func (h Host) describe() string {
	return fmt.Sprintf("%s, %s, %s", h.OS, h.Arch, plural(h.CPUs, "CPU"))
}

// describeRuns says once what runs have in common.
func describeRuns(runs []Results) (pairs []Param) {
	for _, same := range groupBy(runs, func(r *Results) string { return r.Host.describe() }) {
		timer := slices.MaxFunc(same, func(a, b Results) int { return int(a.Host.TimerNS - b.Host.TimerNS) }).Host.TimerNS
		pairs = append(pairs, Param{"Host", same[0].Host.describe() + ", timer resolution " + showTime(float64(timer))})
	}
	for _, same := range groupBy(runs, func(r *Results) string { return fmt.Sprint(r.Version, " ", r.Seed) }) {
		first := slices.MinFunc(same, func(a, b Results) int { return a.Started.Compare(b.Started) })
		text := fmt.Sprintf("%s, seed %d, %s", first.Version, first.Seed, first.Started.UTC().Format("2006-01-02 15:04 MST"))
		if len(same) > 1 {
			text += fmt.Sprintf(", the first of %d runs", len(same))
		}
		pairs = append(pairs, Param{"clplan", text})
	}
	return pairs
}

// environment describes each device, and the runs on it.
func (l layout) environment() {
	if len(l.targets) == 0 {
		l.fields(describeRuns(l.runs()))
	}
	for _, t := range l.targets {
		pairs := t.device.describe()
		if len(l.targets) > 1 && pairs != nil {
			pairs[0].Name += " " + t.letter
		}
		l.fields(append(pairs, describeRuns(t.runs)...))
	}
	l.notes(l.Missing)
}

// showRepeatCommands gives the commands that repeat the runs. One without --shard stands for several shards.
func (l layout) showRepeatCommands() {
	const limit = 8
	withoutShard := func(r *Results) []string {
		if at := slices.Index(r.Command, "--shard"); at >= 0 && at+1 < len(r.Command) {
			return slices.Concat(r.Command[:at], r.Command[at+2:])
		}
		return r.Command
	}
	commands := groupBy(l.runs(), func(r *Results) string { return commandLine(withoutShard(r)) })
	for _, same := range commands[:min(len(commands), limit)] {
		if len(same) > 1 {
			l.command("Repeat", withoutShard(&same[0]))
		} else {
			l.command("Repeat", same[0].Command)
		}
	}
	if len(commands) > limit {
		l.paragraph(plural(len(commands)-limit, "more command") + " left out; the JSON has all.")
	}
}

// sources are the plans that ran, those that went wrong first.
func (r *Results) sources() (all []Source) {
	severity := map[string]int{}
	for _, c := range r.Cases {
		severity[c.Plan] = max(severity[c.Plan], c.severity())
	}
	for _, run := range r.runs() {
		for _, s := range run.Plans {
			if _, ran := severity[s.Name]; ran && !slices.ContainsFunc(all, func(o Source) bool { return o.Text == s.Text }) {
				all = append(all, s)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Source) int { return severity[b.Name] - severity[a.Name] })
	return all
}
