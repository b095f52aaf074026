package report

import "testing"

func TestMarkdownMentionsNobody(t *testing.T) {
	for text, want := range map[string]string{
		"ask @ann_b, @org/team":       "ask `@ann_b`, `@org/team`",
		"@a@b#1":                      "`@a@b#1`",
		"org/repo#12 gh-7 !3":         "org/repo`#12` `gh-7` `!3`",
		"`@ann`|":                     "\\``@ann`\\`\\|",
		"https://example.com/pull/1|": "`https://example.com/pull/1`\\|",
		":tada: a.yaml:12:3: a @ b":   "`:tada:` a.yaml:12:3: a @ b",
		"&#64;ann":                    "\\&`#64`;ann",
	} {
		if got := escapeMarkdown(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	c := hostile("by @ann")
	c.Findings[0].Log = ""
	results := runOf(c)
	results.Plans[0].File = "by @ann.yaml"
	expect(t, render(t, "markdown", results), "\\A.*`@ann`", "<code>@ann</code>", "![^`>]@ann")
}
