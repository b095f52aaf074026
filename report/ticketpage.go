package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/report/internal/privacy"
)

// dialect is the markup of one bug tracker.
type dialect struct {
	// maxBytes is the longest ticket that the tracker takes. It counts characters, so bytes are on the safe side.
	maxBytes int
	// escape is for text that may start a line, and escapeCell for text that cannot.
	escape, escapeCell func(text string) string
	// These are the marks that start a line, and the one that goes around bold text.
	heading, bullet, nestedBullet, bold string
	// afterLabel goes between a command's label and its block of code.
	afterLabel string
	code       func(text string) string
	folded     func(title, text string) string
	tableHead  func(columns []column) string
}

func backslashEach(text string) string { return `\` + strings.Join(strings.Split(text, ""), `\`) }

func tableLine(border string, cells []string) string {
	return border + " " + strings.Join(cells, " "+border+" ") + " " + border + "\n"
}

// ticketPage writes a tracker's markup. It hides private names, and stays within the tracker's length.
type ticketPage struct {
	markup *dialect
	out    strings.Builder
	hide   func(string) string
	// limit is how many bytes the page may hold for now.
	limit int
	// full is set once a block did not fit. Nothing more is added until resume.
	full bool
}

func newTicketPage(format string, all ...*Results) *ticketPage {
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
	p := &ticketPage{markup: &markdown, hide: privacy.Hider(private, strings.Join(public, " "))}
	if format == "jira" {
		p.markup = &jira
	}
	p.limit = p.capacity()
	return p
}

// capacity is the highest limit. It leaves space for the notices of resume.
func (p *ticketPage) capacity() int { return p.markup.maxBytes - 2500 }

// add writes a block whole or not at all, so that no markup is left open.
func (p *ticketPage) add(block string) {
	p.full = p.full || p.out.Len()+len(block) > p.limit
	if !p.full {
		p.out.WriteString(block)
	}
}

// resume writes the notice if something was left out, and lets the page fill to its capacity.
func (p *ticketPage) resume(notice string) {
	if p.full {
		p.out.WriteString(p.markup.escape(p.hide(notice)) + "\n\n")
	}
	p.full = false
	p.limit = p.capacity()
}

func (p *ticketPage) shorten(text string) string { return truncate(p.hide(text), 1000) }
func (p *ticketPage) prose(text string) string   { return p.markup.escape(p.shorten(text)) }
func (p *ticketPage) bold(text string) string    { return p.markup.bold + text + p.markup.bold }
func (p *ticketPage) heading(text string)        { p.add(p.markup.heading + " " + p.prose(text) + "\n\n") }

func (p *ticketPage) paragraph(text string) {
	if text != "" {
		p.add(p.prose(text) + "\n\n")
	}
}

func (p *ticketPage) notes(notes []string) {
	if len(notes) > 0 {
		items := mapSlice(notes, func(note string) string { return p.markup.bullet + " " + p.prose(note) + "\n" })
		p.add(strings.Join(items, "") + "\n")
	}
}

func (p *ticketPage) verdict(status Status, text string) {
	p.add(p.bold(p.markup.escape(strings.ToUpper(string(status)))) + " " + p.prose(text) + "\n\n")
}

func (p *ticketPage) fields(pairs []Param) {
	items := mapSlice(pairs, func(pair Param) string {
		start := p.markup.nestedBullet
		if pair.Name != "" {
			start = p.markup.bullet + " " + p.bold(p.markup.escapeCell(pair.Name)+":")
		}
		return start + " " + p.prose(pair.Value) + "\n"
	})
	p.add(strings.Join(items, "") + "\n")
}

func (p *ticketPage) command(label string, args []string) {
	p.add(label + ":" + p.markup.afterLabel + p.markup.code(commandLine(mapSlice(args, p.hide))) + "\n\n")
}

// code keeps both ends of a long log, since a compiler's first error and a driver's last message matter most.
func (p *ticketPage) code(text string) {
	const linesAtEachEnd, maxWidth = 25, 200
	all := strings.Split(safeLines(text), "\n")
	if more := len(all) - 2*linesAtEachEnd; more > 1 {
		all = slices.Replace(all, linesAtEachEnd, linesAtEachEnd+more, fmt.Sprintf("(%d lines left out)", more))
	}
	all = mapSlice(all, func(line string) string { return truncate(p.hide(line), maxWidth) })
	p.add(p.markup.code(strings.Join(all, "\n")) + "\n\n")
}

func (p *ticketPage) folded(title, text string) {
	// A plan that is far too long is not worth searching for private names.
	p.full = p.full || len(text) > 2*p.capacity()
	if !p.full {
		p.add(p.markup.folded(p.shorten(title), p.hide(text)) + "\n\n")
	}
}

func (p *ticketPage) table(g grid) {
	shorten := func(text string) string { return truncate(p.hide(text), 200) }
	var block strings.Builder
	block.WriteString(p.markup.tableHead(mapSlice(g.columns, func(c column) column {
		return column{title: shorten(c.title), number: c.number}
	})))
	for r, row := range g.rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = p.markup.escapeCell(shorten(text))
			if (g.alarming[r] || g.isBest(r, i)) && cells[i] != "" {
				cells[i] = p.bold(cells[i])
			}
		}
		block.WriteString(tableLine("|", cells))
	}
	p.add(block.String() + "\n")
}
