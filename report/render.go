package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// Options adjust a rendering.
type Options struct {
	// Color is for a terminal, and applies to the table.
	Color bool
	// Log adds every sample to the formats that otherwise show medians.
	Log bool
}

// Formats lists what Render takes.
func Formats() []string { return []string{"table", "markdown", "json"} }

// Render writes the results in one of Formats.
func Render(w io.Writer, results *Results, format string, options Options) error {
	var out strings.Builder
	switch format {
	case "json":
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", " ")
		return encoder.Encode(results)
	case "table":
		layout{&textPage{&out, options.Color}, results, options}.all()
	case "markdown":
		layout{&markdownPage{&out}, results, options}.all()
	default:
		return fmt.Errorf("unknown format %q; choose from %s", format, strings.Join(Formats(), ", "))
	}
	_, err := io.WriteString(w, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}
