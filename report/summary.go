package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	summaryTitle = "Failures by cause"
	// screenLines is the most that the table's summary takes, with the verdict after it.
	screenLines = 60
)

// summaryEntry is what the summary says about one cause.
type summaryEntry struct {
	*causeGroup
	title, example string
	command        []string
}

// summarized are the groups for the summary. What a baseline expects is no news.
func (l layout) summarized() []*causeGroup {
	return slices.DeleteFunc(slices.Clone(l.causes.groups), func(g *causeGroup) bool { return g.cases[0].isExpected() && !l.Log })
}

// hasManyCases reports whether a reader needs a summary to find the failures.
func (l layout) hasManyCases() bool { return len(l.Cases) > maxInFull }

func (l layout) summaryEntries(groups []*causeGroup) []summaryEntry {
	return mapSlice(groups, func(g *causeGroup) summaryEntry {
		example := g.cases[0]
		title := plural(len(g.cases), "case") + " of " + g.plan + textIf(g.qualifier != "", " ("+g.qualifier+")")
		if len(l.targets) > 1 {
			title += " on " + strings.Join(mapSlice(g.targets, func(t *target) string { return t.letter }), ", ")
		}
		title += ": " + g.String()
		finding := example.decidingFinding()
		title += textIf(g.call == "" && finding.Label != "", " in "+finding.Label)
		if common := g.inCommon(); common != "" {
			title += "; " + common
		}
		title += textIf(example.mayBeOfEarlierCases(), "; an earlier case may be the cause")
		return summaryEntry{causeGroup: g, title: title, example: finding.brief(), command: l.commandFor(example)}
	})
}

// brief is the message and the diagnosis.
func (f Finding) brief() string {
	if f.Mismatch == nil {
		return f.Message
	}
	return strings.Join(append([]string{f.Message}, f.Mismatch.Diagnosis...), "; ")
}

// flagsOfACase are the flags of run that bear on how one case ends. Each takes a value.
var flagsOfACase = []string{"--device", "--set", "--sweep", "--loops", "--warmup", "--timeout", "--wait", "--seed", "--against", "--tolerance"}

// commandFor runs the case alone, as its run did.
func (r *Results) commandFor(c *Case) []string {
	whole := r.runs()[c.Run].Command
	// Where the driver died as it loaded, a plan stands in for its cases, and --case would not find it.
	if c.Device.Name == "" && c.ID == c.Plan {
		return whole
	}
	firstFlag := slices.IndexFunc(whole, func(arg string) bool { return strings.HasPrefix(arg, "--") })
	if firstFlag < 0 {
		firstFlag = len(whole)
	}
	command := slices.Clone(whole[:firstFlag])
	hasDevice := false
	for i := firstFlag; i+1 < len(whole); i++ {
		flag := whole[i]
		value := whole[i+1]
		switch {
		case flag == "--device":
			hasDevice = true
		case flag == "--seed" && value == "1": // the default
		case slices.Contains(flagsOfACase, flag):
			command = append(command, flag, value)
		}
	}
	if hasDevice { // the run may have chosen several
		command = append(command, "--device", strconv.Itoa(c.Device.Index))
	}
	return append(command, "--case", c.ID)
}

func causesLeftOut(groups []*causeGroup) string {
	cases := 0
	for _, g := range groups {
		cases += len(g.cases)
	}
	return fmt.Sprintf("Left out: %s, with %s. --log and the format html list them.", plural(len(groups), "more cause"), plural(cases, "case"))
}

// terminalSummary takes at most so many lines. To fit, it drops the examples' messages, and then the last causes.
func (l layout) terminalSummary(lines int) string {
	groups := l.summarized()
	if len(groups) == 0 {
		return ""
	}
	if l.Log {
		return l.summaryText(l.summaryEntries(groups), true, nil)
	}
	entries := l.summaryEntries(groups[:min(len(groups), screenLines)])
	text := l.summaryText(entries, true, groups[len(entries):])
	for kept := len(entries); strings.Count(text, "\n") > lines && kept > 0; kept-- {
		text = l.summaryText(entries[:kept], false, groups[kept:])
	}
	return text
}

func (l layout) summaryText(entries []summaryEntry, withExamples bool, leftOut []*causeGroup) string {
	p := &textPage{&bytes.Buffer{}, l.Color}
	p.heading(summaryTitle)
	for _, entry := range entries {
		p.verdict(entry.status, entry.title)
		if withExamples {
			p.line(columnGap + splitAtWidth(truncate(oneLine(entry.example), pageWidth-len(columnGap+"...")), pageWidth-len(columnGap))[0])
		}
		p.commandAfter(columnGap, entry.command)
	}
	if len(leftOut) > 0 {
		p.line(causesLeftOut(leftOut))
	}
	p.line("")
	return p.out.String()
}

// ticketSummary is short, so that it leaves room for the details.
func (l layout) ticketSummary() {
	const rowsPerCause = 4
	groups := l.summarized()
	if len(groups) == 0 || !l.hasManyCases() {
		return
	}
	kept := min(len(groups), l.limits.rows/rowsPerCause)
	l.heading(summaryTitle)
	for _, entry := range l.summaryEntries(groups[:kept]) {
		l.verdict(entry.status, entry.title)
		l.paragraph("For example: " + truncate(entry.example, 200))
		l.command("Repeat that case", entry.command)
	}
	if kept < len(groups) {
		l.paragraph(causesLeftOut(groups[kept:]))
	}
	l.heading("The run")
}

// deviceLines stand for the environment in a summary that comes alone.
func (l layout) deviceLines() {
	var pairs []Param
	for _, t := range l.targets {
		if t.device.Name != "" {
			pairs = append(pairs, Param{"Device" + textIf(len(l.targets) > 1, " "+t.letter), t.device.Name + ", driver " + t.device.Driver})
		}
	}
	if len(pairs) > 0 {
		l.fields(pairs)
	}
	l.notes(l.Missing)
}
