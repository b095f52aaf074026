package report

import (
	"fmt"
	"html"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	// markup is what could be read as other than text. An underscore between letters cannot.
	markup = lazy.NewRegexp("[\\\\`*\\[\\]<>|&~#$]|\\b_+|_+\\b")
	// reference is what a tracker turns into a mention, a link or an icon: @name, #12, GH-12, an address or :smile:.
	// It does that after reading the Markdown, so a backslash is no help, but it leaves code alone.
	reference = lazy.NewRegexp(`(?i)(?:@[\pL\d_][\pL\d_/-]*|[#!]\d+|\bGH-\d+|(?:https?://|\bwww\.)[\w./#?=%-]*|\B:[\w+-]+:\B)+`)
	// listMarker is text that would start a list or a rule, at the start of a line.
	listMarker = lazy.NewRegexp(`^(\d*)([-+=]|[.)](?: |$))`)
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

func escapeMarkup(text string) string { return markup.ReplaceAllStringFunc(text, backslashEach) }

func escapeMarkdown(text string) string {
	return listMarker.ReplaceAllString(escapeInline(text), `$1\$2`)
}

// markdown is GitHub's dialect.
var markdown = dialect{
	maxBytes:     65536,
	escape:       escapeMarkdown,
	escapeCell:   escapeInline,
	heading:      "###",
	bullet:       "-",
	nestedBullet: "  -",
	bold:         "**",
	afterLabel:   "\n\n",
	code:         func(text string) string { return fenced("", text) },
	folded:       foldedMarkdown,
	tableHead:    markdownTableHead,
}

func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + safeLines(text) + "\n" + fence
}

func foldedMarkdown(title, text string) string {
	language := "yaml"
	if !strings.HasPrefix(title, "The plan") && !strings.HasSuffix(title, ".yaml") {
		language = "c"
	}
	title = referencesAsCode(title, "<code>", "</code>", html.EscapeString)
	return fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n\n</details>", title, fenced(language, text))
}

func markdownTableHead(columns []column) string {
	titles := mapSlice(columns, func(c column) string { return escapeMarkdown(c.title) })
	rules := mapSlice(columns, func(c column) string {
		if c.number {
			return "--:"
		}
		return "---"
	})
	return tableLine("|", titles) + tableLine("|", rules)
}
