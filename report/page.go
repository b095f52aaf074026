package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
)

// page is a format for people. Whatever text it is given stays text.
type page interface {
	heading(text string)
	paragraph(text string)
	// notes shows nothing if there are none.
	notes(lines []string)
	// verdict is a line that starts with a word that stands out.
	verdict(status Status, text string)
	// fields are labelled lines. One with no label belongs to the one before.
	fields(pairs []Param)
	command(label string, args []string)
	code(text string)
	table(t grid)
	// folded is code that few readers will want.
	folded(title, text string)
}

type grid struct {
	columns []column
	rows    [][]string
	// alarming says which rows show a failure.
	alarming []bool
	// best says which cell of a row stands out as its winner.
	best map[int]int
}

type column struct {
	title string
	// Numbers are aligned right, and never wrapped. Text is wrapped unless noWrap is set.
	number, noWrap bool
}

func (g *grid) add(alarming bool, cells ...string) {
	g.alarming = append(g.alarming, alarming)
	g.rows = append(g.rows, cells)
}

func (g *grid) isBest(row, cell int) bool {
	best, found := g.best[row]
	return found && best == cell
}

// truncate shortens text to about so many characters.
func truncate(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s...", limit, text)
}

// quoteArg quotes for a shell, which must still see a leading ~.
func quoteArg(arg string) string {
	if rest, atHome := strings.CutPrefix(arg, "~/"); atHome {
		return "~/" + shellescape.Quote(rest)
	}
	return shellescape.Quote(arg)
}

func commandLine(args []string) string {
	return strings.Join(mapSlice(args, func(arg string) string { return quoteArg(oneLine(arg)) }), " ")
}

// oneLine makes text harmless to a terminal and to a row of a table.
func oneLine(text string) string {
	var safe strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			safe.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// safeLines is oneLine for text of several lines.
func safeLines(text string) string {
	all := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	return strings.Join(mapSlice(all, func(line string) string { return strings.TrimRight(oneLine(line), " ") }), "\n")
}
