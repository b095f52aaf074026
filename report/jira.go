package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// jiraPage is Jira's wiki markup.
type jiraPage struct{ out *bytes.Buffer }

var (
	// jiraMarkup is what could start a macro, a link, a cell, a style or an icon. Most styles cannot inside a word.
	jiraMarkup = regexp.MustCompile(`[{}\[\]|*!?#&\\]|\B[+^~]|\b_+|_+\b|\B-|-\B|\((?:[ynix/]|on|off|flag|flagoff)\)|[:;][()PD]`)
	// jiraBlock is text that would start a heading or a quotation, at the start of a line or a cell.
	jiraBlock   = regexp.MustCompile(`^(h[1-6]|bq)\.`)
	jiraCodeEnd = regexp.MustCompile(`(?i)\{(noformat)`)
)

func escapeJira(text string) string {
	text = jiraMarkup.ReplaceAllStringFunc(strings.TrimSpace(oneLine(text)), func(found string) string {
		switch found[0] {
		case '\\', '|', '&', '(', ':', ';': // a backslash does not escape these everywhere
			return fmt.Sprintf("&#%d;%s", found[0], found[1:])
		}
		return `\` + strings.Join(strings.Split(found, ""), `\`)
	})
	return jiraBlock.ReplaceAllString(text, "$1&#46;")
}

func (p *jiraPage) heading(text string) { fmt.Fprintf(p.out, "h3. %s\n\n", escapeJira(text)) }

func (p *jiraPage) paragraph(text string) {
	if text != "" {
		fmt.Fprintf(p.out, "%s\n\n", escapeJira(text))
	}
}

func (p *jiraPage) notes(notes []string) {
	for _, note := range notes {
		fmt.Fprintf(p.out, "* %s\n", escapeJira(note))
	}
	p.out.WriteByte('\n')
}

func (p *jiraPage) verdict(status Status, text string) {
	fmt.Fprintf(p.out, "*%s* %s\n\n", escapeJira(strings.ToUpper(string(status))), escapeJira(text))
}

func (p *jiraPage) fields(pairs []Param) {
	for _, pair := range pairs {
		if pair.Name == "" {
			fmt.Fprintf(p.out, "** %s\n", escapeJira(pair.Value))
		} else {
			fmt.Fprintf(p.out, "* *%s:* %s\n", escapeJira(pair.Name), escapeJira(pair.Value))
		}
	}
	p.out.WriteByte('\n')
}

func (p *jiraPage) command(label string, args []string) {
	fmt.Fprintf(p.out, "%s:\n", label)
	p.code(commandLine(args))
}

// code parts the block's own end mark with a space, since nothing can be escaped inside it.
func (p *jiraPage) code(text string) {
	fmt.Fprintf(p.out, "{noformat}\n%s\n{noformat}\n\n", jiraCodeEnd.ReplaceAllString(strings.Join(lines(text), "\n"), "{ $1"))
}

// folded is a plain block: Jira has no macro that folds.
func (p *jiraPage) folded(title, text string) {
	fmt.Fprintf(p.out, "h4. %s\n\n", escapeJira(title))
	p.code(text)
}

func (p *jiraPage) table(g grid) {
	for _, c := range g.columns {
		fmt.Fprintf(p.out, "|| %s ", escapeJira(c.title))
	}
	p.out.WriteString("||\n")
	for r, cells := range g.rows {
		for i, cell := range cells {
			cell = escapeJira(cell)
			if (g.alarming[r] || g.isBest(r, i)) && cell != "" {
				cell = "*" + cell + "*"
			}
			fmt.Fprintf(p.out, "| %s ", cell)
		}
		p.out.WriteString("|\n")
	}
	p.out.WriteByte('\n')
}
