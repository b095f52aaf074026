package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/clplan/clplan/report/internal/privacy"
)

// ticketRooms are tried in turn, until the report fits.
var ticketRooms = []room{
	{rows: 100, details: 10, findings: 10},
	{rows: 40, details: 4, findings: 3},
	{rows: 40, details: 3, findings: 2, terse: true},
	{rows: 8, details: 1, findings: 1, terse: true},
}

// ticket is the body of a bug report.
func (l layout) ticket(format string) string {
	const commandRoom = 3000
	sources := l.sources()
	reserve := 0
	for _, s := range sources {
		reserve += len(s.Text) + len(s.File) + 100
	}
	var p *ticketPage
	for _, l.room = range ticketRooms {
		p = newTicketPage(format, l.Results)
		p.limit = p.most - commandRoom - min(reserve, p.most/3)
		l.page = p
		l.verdict(l.headline())
		l.environment()
		l.body()
		if !p.full {
			break
		}
	}
	p.resume("The rest of the results is left out, to fit a ticket. The formats html and json have all.", p.most)
	l.repeat()
	p.resume("A command is left out, to fit a ticket. The JSON has it.", p.most)
	l.attach(p, sources)
	return p.out.String()
}

// attach adds the plans that fit. If the first does not, its beginning will do.
func (l layout) attach(p *ticketPage, sources []Source) {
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
	p.resume("Plans left out, to fit a ticket: "+clip(strings.Join(leftOut, ", "), 100)+". The JSON has their text.", p.most)
}

// ticketPage keeps another page free of private names, and within what a tracker takes.
type ticketPage struct {
	inner page
	out   *bytes.Buffer
	hide  func(string) string
	// most and limit count bytes, of which no character has fewer than one.
	most, limit int
	// full is set once something did not fit. From then on nothing is added.
	full bool
}

func newTicketPage(format string, all ...*Results) *ticketPage {
	// What GitHub and Jira take, less room to say what was left out.
	const github, jira, spare = 65536, 32767, 1500
	var private, public []string
	for _, r := range all {
		private = append(private, r.Private...)
		for _, c := range r.Cases {
			public = appendNew(public, fmt.Sprint(c.Device.describe()))
		}
		for _, run := range r.runs() {
			system, _, _ := strings.Cut(run.Host.OS, ",")
			public = appendNew(public, system)
		}
	}
	p := &ticketPage{out: &bytes.Buffer{}, hide: privacy.Hider(private, strings.Join(public, " "))}
	if format == "jira" {
		p.inner = &jiraPage{p.out}
		p.most = jira - spare
	} else {
		p.inner = &markdownPage{p.out}
		p.most = github - spare
	}
	p.limit = p.most
	return p
}

// add writes a block whole or not at all, so that no markup is left open.
func (p *ticketPage) add(write func()) {
	if p.full {
		return
	}
	before := p.out.Len()
	write()
	if p.out.Len() > p.limit {
		p.out.Truncate(before)
		p.full = true
	}
}

// resume says so if something was left out, and goes on under a new limit.
func (p *ticketPage) resume(apology string, limit int) {
	if p.full {
		p.inner.paragraph(p.hide(apology))
	}
	p.full = false
	p.limit = limit
}

func (p *ticketPage) phrase(text string) string { return clip(p.hide(text), 1000) }

func each(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}

func (p *ticketPage) heading(text string)   { p.add(func() { p.inner.heading(p.phrase(text)) }) }
func (p *ticketPage) paragraph(text string) { p.add(func() { p.inner.paragraph(p.phrase(text)) }) }
func (p *ticketPage) notes(notes []string)  { p.add(func() { p.inner.notes(each(notes, p.phrase)) }) }

func (p *ticketPage) verdict(status Status, text string) {
	p.add(func() { p.inner.verdict(status, p.phrase(text)) })
}

func (p *ticketPage) fields(pairs []Param) {
	hidden := make([]Param, len(pairs))
	for i, pair := range pairs {
		hidden[i] = Param{pair.Name, p.phrase(pair.Value)}
	}
	p.add(func() { p.inner.fields(hidden) })
}

func (p *ticketPage) command(label string, args []string) {
	p.add(func() { p.inner.command(label, each(args, p.hide)) })
}

// code keeps both ends of a long log: a compiler's first error, and a dying driver's last words.
func (p *ticketPage) code(text string) {
	const end, widest = 25, 200
	all := lines(text)
	if more := len(all) - 2*end; more > 1 {
		all = append(append(all[:end:end], fmt.Sprintf("(%d lines left out)", more)), all[len(all)-end:]...)
	}
	all = each(all, func(line string) string { return clip(p.hide(line), widest) })
	p.add(func() { p.inner.code(strings.Join(all, "\n")) })
}

func (p *ticketPage) folded(title, text string) {
	p.full = p.full || len(text) > 2*p.most
	p.add(func() { p.inner.folded(p.phrase(title), p.hide(text)) })
}

func (p *ticketPage) table(g grid) {
	cell := func(text string) string { return clip(p.hide(text), 200) }
	hidden := grid{alarming: g.alarming, best: g.best}
	for _, c := range g.columns {
		c.title = cell(c.title)
		hidden.columns = append(hidden.columns, c)
	}
	for _, row := range g.rows {
		hidden.rows = append(hidden.rows, each(row, cell))
	}
	p.add(func() { p.inner.table(hidden) })
}
