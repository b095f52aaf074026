package report

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"
)

// markdownPage is GitHub's dialect.
type markdownPage struct{ out *bytes.Buffer }

var (
	// markup is what could be read as other than text. An underscore between letters cannot.
	markup = regexp.MustCompile("[\\\\`*\\[\\]<>|&~#$]|\\b_+|_+\\b")
	// reference is what a tracker turns into a mention, a link or an icon: @name, #12, GH-12, an address or :smile:.
	// It does that after reading the Markdown, so a backslash is no help, but it leaves code alone.
	reference = regexp.MustCompile(`(?i)(?:@[\pL\d_][\pL\d_/-]*|[#!]\d+|\bGH-\d+|(?:https?://|\bwww\.)[\w./#?=%-]*|\B:[\w+-]+:\B)+`)
	// listMarker is text that would start a list or a rule, at the start of a line.
	listMarker = regexp.MustCompile(`^(\d*)([-+=]|[.)](?: |$))`)
)

// referencesAsCode puts each reference between the marks of code, and escapes the rest.
func referencesAsCode(text, startMark, endMark string, escapeRest func(string) string) string {
	text = strings.TrimSpace(oneLine(text))
	var out strings.Builder
	done := 0
	for _, at := range reference.FindAllStringIndex(text, -1) {
		out.WriteString(escapeRest(text[done:at[0]]))
		out.WriteString(startMark + text[at[0]:at[1]] + endMark)
		done = at[1]
	}
	return out.String() + escapeRest(text[done:])
}

func escapeInline(text string) string { return referencesAsCode(text, "`", "`", escapeMarkup) }

func escapeMarkup(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		return `\` + strings.Join(strings.Split(found, ""), `\`)
	})
}

func escape(text string) string { return listMarker.ReplaceAllString(escapeInline(text), `$1\$2`) }

func (p *markdownPage) heading(text string) { fmt.Fprintf(p.out, "### %s\n\n", escape(text)) }

func (p *markdownPage) paragraph(text string) {
	if text != "" {
		fmt.Fprintf(p.out, "%s\n\n", escape(text))
	}
}

func (p *markdownPage) notes(notes []string) {
	for _, note := range notes {
		fmt.Fprintf(p.out, "- %s\n", escape(note))
	}
	p.out.WriteByte('\n')
}

func (p *markdownPage) verdict(status Status, text string) {
	fmt.Fprintf(p.out, "**%s** %s\n\n", escape(strings.ToUpper(string(status))), escape(text))
}

func (p *markdownPage) fields(pairs []Param) {
	for _, pair := range pairs {
		if pair.Name == "" {
			fmt.Fprintf(p.out, "  - %s\n", escape(pair.Value))
		} else {
			fmt.Fprintf(p.out, "- **%s:** %s\n", escapeInline(pair.Name), escape(pair.Value))
		}
	}
	p.out.WriteByte('\n')
}

func (p *markdownPage) command(label string, args []string) {
	fmt.Fprintf(p.out, "%s:\n\n", label)
	p.code(commandLine(args))
}

func (p *markdownPage) code(text string) { p.fenced("", text) }

func (p *markdownPage) folded(title, text string) {
	fmt.Fprintf(p.out, "<details><summary>%s</summary>\n\n", referencesAsCode(title, "<code>", "</code>", html.EscapeString))
	p.fenced("yaml", text)
	p.out.WriteString("</details>\n\n")
}

func (p *markdownPage) fenced(language, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	fmt.Fprintf(p.out, "%s%s\n%s\n%s\n\n", fence, language, strings.Join(lines(text), "\n"), fence)
}

func (p *markdownPage) table(g grid) {
	row := func(cells []string) { fmt.Fprintf(p.out, "| %s |\n", strings.Join(cells, " | ")) }
	titles := make([]string, len(g.columns))
	rules := make([]string, len(g.columns))
	for i, c := range g.columns {
		titles[i] = escape(c.title)
		rules[i] = "---"
		if c.number {
			rules[i] = "--:"
		}
	}
	row(titles)
	row(rules)
	for r, cells := range g.rows {
		escaped := make([]string, len(cells))
		for i, cell := range cells {
			escaped[i] = escapeInline(cell)
			if (g.alarming[r] || g.isBest(r, i)) && escaped[i] != "" {
				escaped[i] = "**" + escaped[i] + "**"
			}
		}
		row(escaped)
	}
	p.out.WriteByte('\n')
}
