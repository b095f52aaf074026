package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// plainText keeps a driver's words from acting on the terminal.
func plainText(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }

func writeWrapped(table io.Writer, label string, words []string, width int) {
	line := ""
	for _, word := range words {
		if line != "" && len(line+word) >= width {
			fmt.Fprintf(table, "%s\t%s\n", label, line[1:])
			label = ""
			line = ""
		}
		line += " " + word
	}
	fmt.Fprintf(table, "%s\t%s\n", label, strings.TrimPrefix(line, " "))
}
