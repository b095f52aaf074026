package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestTicketsFit(t *testing.T) {
	long := strings.Repeat("a *long* line of a build log | with {markup}\n", 20000)
	failing := numbered(1728)
	for i := range failing {
		failing[i] = failing[i].as(Fail)
		failing[i].Findings[0].Log = long
	}
	hugePlan, hugeCommand, manyPlans := runOf(failing...), runOf(timed(1e6).as(Fail)), runOf()
	hugePlan.Plans[0].Text = long
	hugeCommand.Command = append(hugeCommand.Command, long)
	for i, c := range numbered(500) {
		c.Plan = fmt.Sprint("plan", i)
		manyPlans.Cases, manyPlans.Plans = append(manyPlans.Cases, c), append(manyPlans.Plans, Source{c.Plan, c.Plan, c.Plan + long[:900]})
	}
	manyPlans.Cases[499] = manyPlans.Cases[499].as(Crash)
	devices := runOf()
	for i := range 300 {
		devices.Cases = append(devices.Cases, timed(1e6).as(Fail).on(Device{Name: fmt.Sprint(i, long[:300])}))
	}
	for format, limit := range map[string]int{"markdown": 65536, "jira": 32767} {
		for results, want := range map[*Results][]string{
			runOf(numbered(1728)...): {`\A\W+PASS`, "1728 that passed", "^steps: ", "^clplan run p.yaml$"},
			runOf(failing...):        {`\A\W+FAIL`, `\d+ more that did not pass`, `\(19950 lines left out\)`, "Problem", "^steps: "},
			hugePlan:                 {`its first \d+ of 20000 lines`, "Problem", "^clplan run p.yaml$"},
			hugeCommand:              {"A command is left out", "^steps: "},
			manyPlans:                {"Problem", "The rest of the results is left out", "^plan499", "Plans left out"},
			devices:                  {`\A\W+FAIL.*300 devices`, "left out", "^steps: "},
		} {
			got := render(t, format, results)
			if expect(t, got, want...); len(got) >= limit || (strings.Count(got, "```")+strings.Count(got, "{noformat}"))%2 != 0 {
				t.Errorf("%s has %d bytes, or a block left open", format, len(got))
			}
		}
	}
}

func TestTicketsNameNobody(t *testing.T) {
	const text = `/data/ann/a.yaml:3 -I/data/ann/inc /home/bob/b C:\Users\Cy Doe\c /Users/dee ann@rig7.lab.example RIG7 ann_x; planned on amd`
	c := hostile(text)
	c.Device, c.Findings[0].Position = Device{Name: "AMD Radeon"}, text
	r := runOf(c)
	r.Private, r.Command, r.Plans[0] = []string{"ann", "/data/ann", "rig7", "rig7.lab.example", "amd"}, []string{"clplan", "run", "/data/ann/my plan.yaml"}, Source{"p", text, text}
	for _, format := range []string{"markdown", "jira"} {
		expect(t, render(t, format, r), `!(?i)\bann|bob|Cy|Doe|dee|rig7|lab\.example|/data`, "planned on amd", "AMD Radeon", `^clplan run ~/'my plan.yaml'$`,
			`^~/a.yaml:3 -I~/inc ~/b ~\\c ~ REDACTED@REDACTED REDACTED REDACTED_x;`)
	}
}

func TestJiraKeepsTextAsText(t *testing.T) {
	for text, want := range map[string]string{
		"{code}a|b": `\{code\}a&#124;b`, "[~ann] !x.png!": `\[\~ann\] \!x.png\!`, `-a- b-c _d_ e_f`: `\-a\- b-c \_d\_ e_f`,
		`a\\ (x) :) &lt;`: "a&#92;&#92; &#40;x) &#58;) &#38;lt;", "h1. a": "h1&#46; a",
	} {
		if got := escapeJira(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect(t, render(t, "jira", runOf(hostile("{NoFormat}{html}"))), `^\{ NoFormat\}\{html\}$`, `!(?i).\{noformat\}|\{noformat\}.`)
}
