package report

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// wrappedRow has the lines of each cell of a table's row.
type wrappedRow [][]string

func wrapRow(cells []string, widths []int) wrappedRow {
	row := make(wrappedRow, len(cells))
	for i, cell := range cells {
		row[i] = wrap(oneLine(cell), widths[i])
	}
	return row
}

func (p *textPage) table(g grid) {
	limits := columnWidths(g)
	titles := wrapRow(mapSlice(g.columns, func(c column) string { return c.title }), limits)
	rows := mapSlice(g.rows, func(cells []string) wrappedRow { return wrapRow(cells, limits) })
	widths := usedWidths(append([]wrappedRow{titles}, rows...))
	p.tableRow(titles, g.columns, widths, func(int) string { return "" })
	p.line(strings.Join(mapSlice(widths, func(width int) string { return strings.Repeat("-", width) }), columnGap))
	for r, row := range rows {
		p.tableRow(row, g.columns, widths, func(i int) string { return g.style(r, i) })
	}
	p.line("")
}

// style is how a cell is painted, or empty.
func (g grid) style(row, column int) string {
	switch {
	case g.isBest(row, column):
		return green
	case g.alarming[row]:
		return red
	}
	return ""
}

// usedWidths may be less than the limits, where all of a column's long cells break early.
func usedWidths(rows []wrappedRow) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, lines := range row {
			for _, line := range lines {
				widths[i] = max(widths[i], displaywidth.String(line))
			}
		}
	}
	return widths
}

func (p *textPage) tableRow(row wrappedRow, columns []column, widths []int, styleOf func(column int) string) {
	height := 0
	for _, lines := range row {
		height = max(height, len(lines))
	}
	for line := range height {
		cells := make([]string, len(row))
		for i, lines := range row {
			text := ""
			if line < len(lines) {
				text = lines[line]
			}
			padding := strings.Repeat(" ", widths[i]-displaywidth.String(text))
			if columns[i].number {
				cells[i] = padding + p.paint(styleOf(i), text)
			} else {
				cells[i] = p.paint(styleOf(i), text) + padding
			}
		}
		p.line(strings.Join(cells, columnGap))
	}
}

// columnWidths narrows the widest column that may wrap until the table fits the page.
func columnWidths(g grid) []int {
	widths := make([]int, len(g.columns))
	total := len(columnGap) * (len(g.columns) - 1)
	for i, c := range g.columns {
		widths[i] = displaywidth.String(oneLine(c.title))
		for _, row := range g.rows {
			widths[i] = min(max(widths[i], displaywidth.String(oneLine(row[i]))), pageWidth)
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
