package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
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
