package export

import (
	"strings"
	"unicode/utf8"

	"github.com/clplan/clplan/internal/lazy"
)

const lineWidth = 120

// folded breaks each line of C that is too long.
func folded(source string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(strings.TrimSuffix(source, "\n"), "\n") {
		code := strings.TrimLeft(line, " ")
		indent := line[:len(line)-len(code)]
		if len(line) > lineWidth {
			// A comment that does not fit at the end of its line goes above it.
			before, comment := splitComment(line)
			if before != "" && comment != "" {
				out.WriteString(folded(indent + comment))
				line = before
			}
		}
		for len(line) > lineWidth {
			var first string
			switch {
			case strings.HasPrefix(code, "//"):
				first, line = breakComment(line)
				line = indent + "//   " + line
			case strings.HasPrefix(code, "#"):
				first, line = breakCode(line, lineWidth-len(` \`))
				first += ` \`
				line = indent + "    " + line
			default:
				first, line = breakCode(line, lineWidth)
				line = indent + "    " + line
			}
			out.WriteString(first + "\n")
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

var commentOrString = lazy.NewRegexp(notCode)

// splitComment takes the comment, if there is one, off the end of a line.
func splitComment(line string) (code, comment string) {
	for _, found := range commentOrString.FindAllString(line, -1) {
		if found[0] == '/' {
			return strings.TrimRight(strings.TrimSuffix(line, found), " "), found
		}
	}
	return line, ""
}

func breakComment(line string) (first, rest string) {
	at := strings.LastIndex(line[:lineWidth+1], " ")
	if at > lineWidth/2 {
		return line[:at], line[at+1:]
	}
	for at = lineWidth; !utf8.RuneStart(line[at]); {
		at--
	}
	return line[:at], line[at:]
}

// gap is a place where a line can be broken.
type gap struct {
	at int
	// cost is lower between the larger parts of a statement.
	cost     int
	inString bool
}

// gapsOf lists the gaps that leave no more than width characters on the line.
func gapsOf(line string, width int) (gaps []gap) {
	const (
		midExpression = 3
		inWords       = 100
		inWord        = 200
	)
	depth := 0
	inString := false
	for at := len(line) - len(strings.TrimLeft(line, " ")); at <= width; at++ {
		if inString && at < width {
			cost := inWord
			if line[at-1] == ' ' {
				cost = inWords
			}
			gaps = append(gaps, gap{at, cost, true})
		}
		switch c := line[at]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\' && line[at+1] >= '0' && line[at+1] <= '7':
			at += 3
		case inString && c == '\\':
			at++
		case inString:
		case strings.HasPrefix(line[at:], "//"):
			return gaps
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case c == ' ':
			endsPart := strings.IndexByte(",;", line[at-1]) >= 0 || strings.HasSuffix(line[:at], "&&") || strings.HasSuffix(line[:at], "||")
			endsCondition := depth == 0 && line[at-1] == ')'
			if endsPart || endsCondition {
				gaps = append(gaps, gap{at: at, cost: depth})
			} else {
				gaps = append(gaps, gap{at: at, cost: depth + midExpression})
			}
		}
	}
	return gaps
}

// breakCode takes the last of the cheapest gaps. It prefers one that leaves the rest short enough for a line.
func breakCode(line string, width int) (first, rest string) {
	const stillTooLong, tooEarly = 2, 1000
	indent := len(line) - len(strings.TrimLeft(line, " "))
	best := gap{cost: 2 * tooEarly}
	for _, g := range gapsOf(line, width) {
		if indent+4+len(line)-g.at > width {
			g.cost += stillTooLong
		}
		if g.at < indent+16 {
			g.cost += tooEarly
		}
		if g.cost <= best.cost {
			best = g
		}
	}
	if best.inString {
		return line[:best.at] + `"`, `"` + line[best.at:]
	}
	return line[:best.at], line[best.at+1:]
}
