// Package privacy takes home folders, user names and host names out of text.
package privacy

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clplan/clplan/internal/lazy"
)

// usualHome finds anyone's home on Linux, macOS and Windows, where a name may have spaces.
var usualHome = lazy.NewRegexp(`(?i:\b[a-z]:[\\/]+Users[\\/]+(?:[^\\/\n:"']+([\\/])|[^\\/\s:"']+))|(?:/var|/usr|/export)?/(?:home|Users)/[^/\s:"',;)\]}]+`)

// commonNames are not hidden. They identify nobody, and most of them are also words in plans.
var commonNames = strings.Fields("root user admin runner localhost host device test build dev gpu cpu opencl kernel data image buffer")

// Hider returns a function that turns a home folder into ~, and a name into REDACTED. An item of
// private is a folder if it has a slash. A name that public holds anyway, such as amd, stays.
func Hider(private []string, public string) func(string) string {
	type rule struct {
		pattern *regexp.Regexp
		with    string
	}
	var rules []rule
	// The longest goes first, so that a folder is replaced before the user name in it.
	for _, secret := range slices.SortedFunc(slices.Values(private), func(a, b string) int { return len(b) - len(a) }) {
		const shortest = 2
		secret = strings.TrimRight(strings.ToValidUTF8(secret, ""), `/\`)
		if len(secret) < shortest {
			continue
		}
		pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(secret))
		if strings.ContainsAny(secret, `/\`) {
			rules = append(rules, rule{pattern, "~"})
		} else if !slices.Contains(commonNames, strings.ToLower(secret)) && replaceWords(public, pattern, "") == public {
			rules = append(rules, rule{pattern, "REDACTED"})
		}
	}
	return func(text string) string {
		for _, r := range rules {
			text = replaceWords(text, r.pattern, r.with)
		}
		return usualHome.ReplaceAllString(text, "~$1")
	}
}

// replaceWords leaves a match alone if it is part of a longer word. Unlike \b, it takes _ for a gap.
func replaceWords(text string, pattern *regexp.Regexp, with string) string {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		// A folder may follow a compiler's flag, as in -I/data/ann.
		joined := text[at[0]] != '/' && inWord(utf8.DecodeLastRuneInString(text[:at[0]]))
		if !joined && !inWord(utf8.DecodeRuneInString(text[at[1]:])) {
			out.WriteString(text[done:at[0]] + with)
			done = at[1]
		}
	}
	return out.String() + text[done:]
}
