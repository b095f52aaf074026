package report

import (
	"bytes"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/clipperhouse/displaywidth"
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
	if !p.color || style == "" || text == "" {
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
		if i > 0 && displaywidth.String(line+" "+quoted) > maxWidth {
			p.line(line + ` \`)
			line = pad("")
		} else if i > 0 {
			line += " "
		}
		if displaywidth.String(line+quoted) <= maxWidth {
			line += quoted
			continue
		}
		for _, part := range splitAtWidth(arg, piece) {
			quoted = shellescape.Quote(part)
			if displaywidth.String(line+quoted) > maxWidth {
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

// wrap breaks text at spaces, and inside a word only if that is wider than a line.
func wrap(text string, width int) []string {
	if displaywidth.String(text) <= width {
		return []string{text}
	}
	var wrapped []string
	for word := range strings.FieldsSeq(text) {
		if last := len(wrapped) - 1; last >= 0 && displaywidth.String(wrapped[last]+" "+word) <= width {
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
	at := 0
	for characters := displaywidth.StringGraphemes(text); characters.Next(); at += len(characters.Value()) {
		w := characters.Width()
		if used+w > width && at > start {
			parts = append(parts, text[start:at])
			start = at
			used = 0
		}
		used += w
	}
	return append(parts, text[start:])
}
