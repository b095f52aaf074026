// Package lazy compiles a regular expression when it is first used. A run starts two
// processes, and compiling all of clplan's expressions would cost each some milliseconds.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp has those methods of [regexp.Regexp] that clplan uses. Calling it gives the expression itself.
type Regexp func() *regexp.Regexp

// NewRegexp is like [regexp.MustCompile]. In a test it compiles at once, so that no mistake waits for a user.
func NewRegexp(expression string) Regexp {
	r := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() {
		r()
	}
	return r
}

func (r Regexp) Find(b []byte) []byte { return r().Find(b) }

func (r Regexp) FindIndex(b []byte) []int { return r().FindIndex(b) }

func (r Regexp) FindSubmatch(b []byte) [][]byte { return r().FindSubmatch(b) }

func (r Regexp) Match(b []byte) bool { return r().Match(b) }

func (r Regexp) MatchString(s string) bool { return r().MatchString(s) }

func (r Regexp) FindString(s string) string { return r().FindString(s) }

func (r Regexp) FindStringIndex(s string) []int { return r().FindStringIndex(s) }

func (r Regexp) FindStringSubmatch(s string) []string { return r().FindStringSubmatch(s) }

func (r Regexp) FindStringSubmatchIndex(s string) []int { return r().FindStringSubmatchIndex(s) }

func (r Regexp) FindAllString(s string, n int) []string { return r().FindAllString(s, n) }

func (r Regexp) FindAllStringIndex(s string, n int) [][]int { return r().FindAllStringIndex(s, n) }

func (r Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	return r().FindAllStringSubmatch(s, n)
}

func (r Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return r().FindAllStringSubmatchIndex(s, n)
}

func (r Regexp) ReplaceAllString(s, with string) string { return r().ReplaceAllString(s, with) }

func (r Regexp) ReplaceAllStringFunc(s string, with func(string) string) string {
	return r().ReplaceAllStringFunc(s, with)
}

func (r Regexp) Split(s string, n int) []string { return r().Split(s, n) }
