package report

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	// jiraMarkup is what could start a macro, a link, a cell, a style or an icon. Most styles cannot inside a word.
	jiraMarkup = lazy.NewRegexp(`[{}\[\]|*!?#&\\]|\B[+^~]|\b_+|_+\b|\B-|-\B|\((?:[ynix/]|on|off|flag|flagoff)\)|[:;][()PD]`)
	// jiraBlock is text that would start a heading or a quotation, at the start of a line or a cell.
	jiraBlock   = lazy.NewRegexp(`^(h[1-6]|bq)\.`)
	jiraCodeEnd = lazy.NewRegexp(`(?i)\{(noformat)`)
)

func escapeJira(text string) string {
	text = jiraMarkup.ReplaceAllStringFunc(strings.TrimSpace(oneLine(text)), func(found string) string {
		switch found[0] {
		case '\\', '|', '&', '(', ':', ';': // a backslash does not escape these everywhere
			return fmt.Sprintf("&#%d;%s", found[0], found[1:])
		}
		return backslashEach(found)
	})
	return jiraBlock.ReplaceAllString(text, "$1&#46;")
}

// jira is Jira's wiki markup.
var jira = dialect{
	maxBytes:     32767,
	escape:       escapeJira,
	escapeCell:   escapeJira,
	heading:      "h3.",
	bullet:       "*",
	nestedBullet: "**",
	bold:         "*",
	afterLabel:   "\n",
	code:         jiraCode,
	// Jira has no macro that folds.
	folded: func(title, text string) string { return "h4. " + escapeJira(title) + "\n\n" + jiraCode(text) },
	tableHead: func(columns []column) string {
		return tableLine("||", mapSlice(columns, func(c column) string { return escapeJira(c.title) }))
	},
}

// jiraCode puts a space into any end mark in the text, since nothing can be escaped inside the block.
func jiraCode(text string) string {
	return "{noformat}\n" + jiraCodeEnd.ReplaceAllString(safeLines(text), "{ $1") + "\n{noformat}"
}
