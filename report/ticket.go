package report

import (
	"fmt"
	"strings"
)

// ticketLimits are tried in turn, until the report fits.
var ticketLimits = []limits{
	{rows: 100, details: 10, findings: 10},
	{rows: 40, details: 4, findings: 3},
	{rows: 40, details: 3, findings: 2, failuresFirst: true},
	{rows: 8, details: 1, findings: 1, failuresFirst: true},
}

// ticket is the body of a bug report.
func (l layout) ticket(format string) string {
	const commandBytes = 3000
	sources := l.sources()
	reserve := 0
	for _, s := range sources {
		reserve += len(s.Text) + len(s.File) + 100
	}
	var p *ticketPage
	for _, l.limits = range ticketLimits {
		p = newTicketPage(format, l.Results)
		p.limit = p.capacity() - commandBytes - min(reserve, p.capacity()/3)
		l.page = p
		l.verdict(l.headline())
		l.unexpected()
		l.ticketSummary()
		l.environment()
		l.body()
		if !p.full {
			break
		}
	}
	p.resume("The rest of the results is left out, to fit a ticket. The formats html and json have all.")
	l.showRepeatCommands()
	p.resume("A command is left out, to fit a ticket. The JSON has it.")
	l.attachPlans(p, sources)
	p.attachFiles(l.filesOf(sources))
	return p.out.String()
}

// attachPlans adds the plans that fit. If the first does not, its beginning will do.
func (l layout) attachPlans(p *ticketPage, sources []Source) {
	var leftOut []string
	for i, s := range sources {
		l.folded("The plan, "+s.File, s.Text)
		all := strings.SplitAfter(strings.TrimRight(s.Text, "\n"), "\n")
		for kept := len(all) * 9 / 10; p.full && i == 0 && kept > 0; kept = kept * 9 / 10 {
			p.full = false
			l.folded(fmt.Sprintf("The plan, %s: its first %d of %d lines. The rest is left out; the JSON has it", s.File, kept, len(all)), strings.Join(all[:kept], ""))
		}
		if p.full {
			leftOut = append(leftOut, s.Name)
			p.full = false
		}
	}
	p.full = leftOut != nil
	p.resume("Plans left out, to fit a ticket: " + truncate(strings.Join(leftOut, ", "), 100) + ". The JSON has their text.")
}
