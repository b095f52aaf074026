package report

import (
	"bytes"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	pageWidth  = 100
	labelWidth = 10
	columnGap  = "  "

	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

// textPage is the table format: plain ASCII apart from the plan's own words.
type textPage struct {
	out   *bytes.Buffer
	color bool
}

func (p *textPage) paint(style, text string) string {
	if !p.color || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *textPage) line(text string) { p.out.WriteString(strings.TrimRight(text, " ") + "\n") }

// writeIndented wraps text after a lead of the given width.
func (p *textPage) writeIndented(lead string, width int, text string) {
	for _, line := range wrap(oneLine(text), pageWidth-width) {
		p.line(lead + line)
		lead = strings.Repeat(" ", width)
	}
}

func (p *textPage) heading(text string) {
	for _, line := range wrap(oneLine(text), pageWidth) {
		p.line(p.paint(bold, line))
	}
}

func (p *textPage) paragraph(text string) { p.notes([]string{text}) }

func (p *textPage) notes(notes []string) {
	for _, note := range notes {
		p.writeIndented("", 0, note)
	}
	if len(notes) > 0 {
		p.line("")
	}
}

func (p *textPage) verdict(status Status, text string) {
	style := red
	switch status {
	case Pass:
		style = green
	case Skip, incomplete:
		style = yellow
	}
	p.writeIndented(p.paint(style, strings.ToUpper(string(status)))+columnGap, len(status)+len(columnGap), text)
}

func pad(label string) string { return label + strings.Repeat(" ", max(labelWidth-len(label), 1)) }

func (p *textPage) fields(pairs []Param) {
	for _, pair := range pairs {
		label := pad(oneLine(pair.Name))
		p.writeIndented(label, len(label), pair.Value)
	}
	p.line("")
}

func (p *textPage) command(label string, args []string) {
	p.commandAfter(pad(label), args)
	p.line("")
}

// commandAfter breaks lines as a shell understands them, so that it can be pasted back.
func (p *textPage) commandAfter(lead string, args []string) {
	const maxWidth = pageWidth - len(` \`)
	const piece = 14 // so many characters fit on a line even if each is quoted
	line := lead
	for i, arg := range args {
		arg = oneLine(arg)
		quoted := shellescape.Quote(arg)
		if i > 0 && twwidth.Width(line+" "+quoted) > maxWidth {
			p.line(line + ` \`)
			line = pad("")
		} else if i > 0 {
			line += " "
		}
		if twwidth.Width(line+quoted) <= maxWidth {
			line += quoted
			continue
		}
		for _, part := range splitAtWidth(arg, piece) {
			quoted = shellescape.Quote(part)
			if twwidth.Width(line+quoted) > maxWidth {
				p.line(line + `\`)
				line = ""
			}
			line += quoted
		}
	}
	p.line(line)
}

func (p *textPage) code(text string) {
	for line := range strings.SplitSeq(safeLines(text), "\n") {
		for _, part := range splitAtWidth(line, pageWidth-len(columnGap)) {
			p.line(columnGap + part)
		}
	}
	p.line("")
}

// folded shows nothing, because a user at the terminal has the plan already.
func (p *textPage) folded(string, string) {}

func (p *textPage) table(g grid) {
	widths := columnWidths(g)
	titles := make([]string, len(g.columns))
	alignment := make(tw.Alignment, len(g.columns))
	for i, c := range g.columns {
		titles[i] = strings.Join(wrap(oneLine(c.title), widths[i]), "\n")
		alignment[i] = tw.AlignLeft
		if c.number {
			alignment[i] = tw.AlignRight
		}
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbolCustom("plain").WithRow("-").WithColumn(columnGap).WithCenter(columnGap),
			Settings: tw.Settings{Lines: tw.Lines{ShowHeaderLine: tw.On}},
		})),
		tablewriter.WithPadding(tw.PaddingNone), tablewriter.WithAlignment(alignment), tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	table.Header(titles)
	for r, row := range g.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			parts := wrap(oneLine(cell), widths[i])
			for k := range parts {
				if g.isBest(r, i) {
					parts[k] = p.paint(green, parts[k])
				} else if g.alarming[r] {
					parts[k] = p.paint(red, parts[k])
				}
			}
			cells[i] = strings.Join(parts, "\n")
		}
		_ = table.Append(cells) // fails only for values that are not text
	}
	_ = table.Render() // fails only if the builder does
	for line := range strings.Lines(out.String()) {
		p.line(strings.TrimSuffix(line, "\n"))
	}
	p.line("")
}

// columnWidths narrows the widest column that may wrap until the table fits the page.
func columnWidths(g grid) []int {
	widths := make([]int, len(g.columns))
	total := len(columnGap) * (len(g.columns) - 1)
	for i, c := range g.columns {
		widths[i] = twwidth.Width(oneLine(c.title))
		for _, row := range g.rows {
			widths[i] = min(max(widths[i], twwidth.Width(oneLine(row[i]))), pageWidth)
		}
		total += widths[i]
	}
	for ; total > pageWidth; total-- {
		widest := -1
		for i, c := range g.columns {
			if !c.number && !c.noWrap && widths[i] > 2 && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// wrap breaks text at spaces, and inside a word only if that is wider than a line.
func wrap(text string, width int) []string {
	if twwidth.Width(text) <= width {
		return []string{text}
	}
	var wrapped []string
	for word := range strings.FieldsSeq(text) {
		if last := len(wrapped) - 1; last >= 0 && twwidth.Width(wrapped[last]+" "+word) <= width {
			wrapped[last] += " " + word
		} else {
			wrapped = append(wrapped, splitAtWidth(word, width)...)
		}
	}
	return wrapped
}

func splitAtWidth(text string, width int) []string {
	var parts []string
	start := 0
	used := 0
	for at, r := range text {
		w := twwidth.Width(string(r))
		if used+w > width && at > start {
			parts = append(parts, text[start:at])
			start = at
			used = 0
		}
		used += w
	}
	return append(parts, text[start:])
}
