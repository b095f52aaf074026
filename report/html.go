package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/clplan/clplan/report/internal/chart"
)

//go:embed page.html
var pageTemplate string

// htmlPage gathers blocks for the template, which does all the escaping.
type htmlPage struct {
	Title  string
	Blocks []htmlBlock
	// HasFilter is set if the page needs its script.
	HasFilter bool
}

// htmlBlock has one of its parts set.
type htmlBlock struct {
	Heading, Paragraph, Code string
	// Fold is the title of Code that is folded away, and Status goes before a Paragraph.
	Fold, Status string
	Notes        []string
	Fields       []Param
	Table        *htmlTable
	Figure       *chart.Figure
	Cause        *htmlCause
	Cases        *htmlCaseList
	// Anchor is a place that links lead to.
	Anchor string
}

type htmlTable struct {
	Titles []htmlCell
	Rows   [][]htmlCell
	// Long tables scroll by themselves.
	Long bool
}

type htmlCell struct {
	Text                   string
	Number, Alarming, Best bool
}

func (l layout) html(w io.Writer) error {
	status, headline := l.headline()
	p := &htmlPage{Title: strings.ToUpper(string(status)) + " " + oneLine(headline)}
	l.page = p
	l.limits = browserLimits.unless(l.Log)
	l.verdict(status, headline)
	l.unexpected()
	l.hasCaseList = l.hasManyCases() || len(l.targets) > 1
	if l.hasCaseList {
		l.htmlSummary(p)
	}
	l.environment()
	l.body()
	l.showRepeatCommands()
	for _, s := range l.sources() {
		l.folded("The plan, "+s.File, s.Text)
	}
	return template.Must(template.New("page").Parse(pageTemplate)).Execute(w, p)
}

func (p *htmlPage) add(b htmlBlock)       { p.Blocks = append(p.Blocks, b) }
func (p *htmlPage) heading(text string)   { p.add(htmlBlock{Heading: oneLine(text)}) }
func (p *htmlPage) paragraph(text string) { p.add(htmlBlock{Paragraph: oneLine(text)}) }

func (p *htmlPage) code(text string)      { p.folded("", text) }
func (p *htmlPage) figure(f chart.Figure) { p.add(htmlBlock{Figure: &f}) }

func (p *htmlPage) notes(notes []string) {
	if len(notes) > 0 {
		p.add(htmlBlock{Notes: mapSlice(notes, oneLine)})
	}
}

func (p *htmlPage) verdict(status Status, text string) {
	p.add(htmlBlock{Status: string(status), Paragraph: oneLine(text)})
}

func (p *htmlPage) fields(pairs []Param) {
	p.add(htmlBlock{Fields: mapSlice(pairs, func(pair Param) Param { return Param{pair.Name, oneLine(pair.Value)} })})
}

func (p *htmlPage) command(label string, args []string) {
	p.heading(label)
	p.code(commandLine(args))
}

func (p *htmlPage) folded(title, text string) {
	p.add(htmlBlock{Fold: oneLine(title), Code: safeLines(text)})
}

func (p *htmlPage) table(g grid) {
	t := &htmlTable{Long: len(g.rows) > terminalLimits.rows}
	t.Titles = mapSlice(g.columns, func(c column) htmlCell { return htmlCell{Text: oneLine(c.title), Number: c.number} })
	for r, row := range g.rows {
		cells := make([]htmlCell, len(row))
		for i, text := range row {
			cells[i] = htmlCell{oneLine(text), g.columns[i].number, g.alarming[r], g.isBest(r, i)}
		}
		t.Rows = append(t.Rows, cells)
	}
	p.add(htmlBlock{Table: t})
}
