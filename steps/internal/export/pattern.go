package export

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
)

// posixPattern spells one of Go's regular expressions for regcomp, with REG_EXTENDED and REG_NEWLINE.
// The anchors for a whole text and for words are GNU's.
func posixPattern(pattern string) string {
	parsed, _ := syntax.Parse(pattern, syntax.Perl) // the verb has compiled it
	return posix(parsed)
}

var posixOperators = map[syntax.Op]string{
	syntax.OpEmptyMatch: "()", syntax.OpNoMatch: "(a\\`)", syntax.OpAnyChar: "(.|\n)", syntax.OpAnyCharNotNL: ".",
	syntax.OpBeginLine: "^", syntax.OpEndLine: "$", syntax.OpBeginText: "\\`", syntax.OpEndText: `\'`,
	syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
	syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?",
}

func posix(re *syntax.Regexp) string {
	var parts []string
	for _, sub := range re.Sub {
		parts = append(parts, posix(sub))
	}
	switch re.Op {
	case syntax.OpLiteral:
		return posixLiteral(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return posixClass(re.Rune)
	case syntax.OpConcat, syntax.OpCapture:
		return strings.Join(parts, "")
	case syntax.OpAlternate:
		return "(" + strings.Join(parts, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest:
		return "(" + parts[0] + ")" + posixOperators[re.Op]
	case syntax.OpRepeat:
		return "(" + parts[0] + ")" + strings.Replace(fmt.Sprintf("{%d,%d}", re.Min, re.Max), "-1", "", 1)
	}
	return posixOperators[re.Op]
}

func posixLiteral(runes []rune, anyCase bool) string {
	var out strings.Builder
	for _, r := range runes {
		switch {
		case anyCase && unicode.ToLower(r) != unicode.ToUpper(r):
			fmt.Fprintf(&out, "(%c|%c)", unicode.ToLower(r), unicode.ToUpper(r))
		case strings.ContainsRune(`\.[()*+?{|^$`, r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// posixClass takes pairs of first and last runes. If they hold any beyond ASCII, it matches all of those.
func posixClass(bounds []rune) string {
	element := func(r rune) string {
		if strings.ContainsRune("[]^-", r) {
			return "[." + string(r) + ".]"
		}
		return string(r)
	}
	var ascii string
	for i := 0; i < len(bounds); i += 2 {
		first := max(bounds[i], 1) // a C string holds no NUL
		last := min(bounds[i+1], unicode.MaxASCII)
		if first <= last {
			ascii += element(first) + "-" + element(last)
		}
	}
	var choices []string
	if ascii != "" {
		choices = append(choices, "["+ascii+"]")
	}
	if len(bounds) > 0 && bounds[len(bounds)-1] > unicode.MaxASCII {
		choices = append(choices, "[\xc0-\xff][\x80-\xbf]+")
	}
	if choices == nil {
		return posixOperators[syntax.OpNoMatch]
	}
	return "(" + strings.Join(choices, "|") + ")"
}
