package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
)

// quoted is a C string that holds exactly the text's bytes.
func quoted(text string) string {
	var out strings.Builder
	for i, b := range []byte(text) {
		switch {
		case b == '\n':
			out.WriteString(`\n`)
		case b == '"' || b == '\\' || b == '?' && i > 0 && text[i-1] == '?': // two question marks start a trigraph
			out.WriteString(`\` + string(b))
		case b < ' ' || b > '~':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}

// remark is a comment that ends with its line, whatever the text.
func remark(text string) string {
	return "// " + strings.TrimSpace(strings.NewReplacer(`\`, "/", "??", "? ? ", "*/", "* /", "/*", "/ *").Replace(plan.Printable(text)))
}

var unfitForC = lazy.NewRegexp(`[^A-Za-z0-9]+`)

// cName makes an identifier of a plan's name. The kind at its end keeps it from meaning anything else.
func cName(name, kind string) string {
	name = strings.Trim(unfitForC.ReplaceAllString(name, "_"), "_")
	if slices.Contains([]string{kind, "", "default", "the"}, name) {
		return kind
	}
	if name[0] <= '9' || strings.HasPrefix(strings.ToLower(name)+"_", "cl_") {
		name = "the_" + name
	}
	return fmt.Sprintf("%.40s_%s", name, kind)
}
