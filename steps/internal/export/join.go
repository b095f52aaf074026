package export

import (
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

// pairs are the lines that a person would write as one: the end of the first, and the whole of the second.
var pairs = [][2]lazy.Regexp{
	{lazy.NewRegexp(`&status\);$`), lazy.NewRegexp(`^CHECK\(status\);$`)},
	{lazy.NewRegexp(`&state, NULL\)\);$`), lazy.NewRegexp(`^CHECK\(state\);$`)},
	{lazy.NewRegexp(`^CHECK\(clFlush\(\w+\)\);$`), lazy.NewRegexp(`^(WAIT|CHECK\(clWaitForEvents)\(.*;$`)},
	{lazy.NewRegexp(`^(WAIT|CHECK\(clFlush|CHECK\(clRelease).*;$`), lazy.NewRegexp(`^CHECK\(clRelease.*;$`)},
	{lazy.NewRegexp(`^for \(int i = 0; i < \d+; i\+\+\)$`), lazy.NewRegexp(`^if .*;$`)},
}

// A compiler warns of a second statement beside one that is under a condition, and a comment would swallow it.
var mustEndItsLine = lazy.NewRegexp(`^(if|else)\b|//`)

// joined puts a call and the check of its status on one line, and likewise a loop and its one test, where they fit.
func joined(source string) string {
	var out []string
	// statement is the line on which the last line's statement starts.
	var statement string
	isOpen := false
	for line := range strings.SplitSeq(source, "\n") {
		code := strings.TrimSpace(line)
		last := len(out) - 1
		if last >= 0 && len(out[last])+1+len(code) <= lineWidth && isPair(strings.TrimSpace(out[last]), code) && !mustEndItsLine.MatchString(statement) {
			out[last] += " " + code
			isOpen = false
			continue
		}
		if !isOpen {
			statement = code
		}
		isOpen = code != "" && !strings.ContainsAny(code[len(code)-1:], ";{}") && !strings.Contains(code, "//")
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}

func isPair(first, second string) bool {
	for _, pair := range pairs {
		if pair[1].MatchString(second) && pair[0].MatchString(first) {
			return true
		}
	}
	return false
}
