package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"
)

func rendered(t *testing.T, format string, options Options, cases ...Case) string {
	t.Helper()
	var out strings.Builder
	command := []string{"clplan", "run", strings.Repeat("long'name/", 30)}
	if err := Render(&out, &Results{Cases: cases, Command: command}, format, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func passing(rows ...Row) Case { return Case{ID: "p", Plan: "p", Status: Pass, Checks: 1, Rows: rows} }

var copyRow = Row{Step: 1, Section: "steps", Label: "Copy", Call: "clEnqueueCopyImage", Bytes: 16 << 20, HostNS: []int64{9e6, 1e6, 2e6, 3e6, 2e6}, DeviceNS: []int64{1500, 1500, 1500, 1500, 1500}}

func TestFigures(t *testing.T) {
	withheld, failed, repeated := copyRow, passing(copyRow), copyRow
	withheld.NoRate, failed.Status, repeated.Caveat = "because", Fail, "mind the cache"
	for want, c := range map[string]Case{
		`1 Copy +clEnqueueCopyImage +16 MiB +~2.00 ms +50% +8.39 +1.50 us\n\n~ The samples spread`: passing(copyRow),
		`50% +- +1.50 us\n\nNo rate in step 1: because.`:                                           passing(withheld),
		`50% +\*8.39 +1.50 us\n\n\* In step 1, mind the cache.`:                                    passing(repeated),
		`50% +- +1.50 us\n\n.*\nNo rates: `:                                                        failed,
	} {
		if got := rendered(t, "table", Options{}, c); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("no match for %s in\n%s", want, got)
		}
	}
}

func TestUnits(t *testing.T) {
	for _, c := range [][2]string{
		{showTime(999), "999 ns"}, {showTime(999.6), "1.00 us"}, {showTime(99_960), "100 us"}, {showTime(61e9), "61.0 s"},
		{showBytes(1023), "1023 B"}, {showBytes(50512), "49.3 KiB"}, {showBytes(5 << 30), "5 GiB"},
		{showRate(3040.4), "3040"}, {showRate(0.004), "<0.01"}, {spread([]int64{1, 2}), "-"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func hostile(text string) Case {
	row := copyRow
	row.Label, row.Failures, row.Checks = text, 1000, 1000
	return Case{
		ID: text, Plan: "p", Description: text, Status: Fail, Device: Device{Name: text}, Rows: []Row{row},
		Params: []Param{{text, text}}, Axes: []Param{{"a", text}, {"b", text}}, Findings: []Finding{{Message: text, Label: text, Log: text}},
	}
}

func TestTableStaysNarrowAndPlain(t *testing.T) {
	for _, text := range []string{strings.Repeat("wide ", 60), strings.Repeat("画", 150), strings.Repeat("❤️", 150), "\x1b[2J\r\u202e" + strings.Repeat("x", 200)} {
		c := hostile(text)
		for line := range strings.Lines(rendered(t, "table", Options{Log: true}, c, c, c, c)) {
			if displaywidth.String(strings.TrimSuffix(line, "\n")) > 100 || strings.ContainsAny(line, "\x1b\r\u202e") {
				t.Errorf("%q", line)
			}
		}
	}
	if got := rendered(t, "table", Options{Color: true}, hostile("x")); !strings.Contains(got, "\x1b[1;31mFAIL 1000/1000") {
		t.Errorf("no failure stands out in\n%s", got)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	for text, want := range map[string]string{"3.1": "3.1", "3. a": `3\. a`, "- a": `\- a`} {
		if got := escapeMarkdown(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	got := rendered(t, "markdown", Options{}, hostile("a|b <script> *c* _d_ RGBA_8 ```\n# e"))
	const escaped = "a\\|b \\<script\\> \\*c\\* \\_d\\_ RGBA_8 \\`\\`\\` \\# e"
	if !strings.Contains(got, "| **1 "+escaped+"** | **clEnqueueCopyImage** |") || !strings.Contains(got, "``````\na|b <script>") || strings.Count(got, "<script>") != 1 {
		t.Error(got)
	}
}

func TestACrashSaysThatEarlierCasesMayBeTheCause(t *testing.T) {
	const note = `The cause may lie before this case: its process had already run 3 other cases\.`
	show := func(earlier int, retries ...Status) string {
		c := timed(1e6).as(Crash)
		c.EarlierCases = earlier
		for _, status := range retries {
			c.AddRetry(new(timed(1e6).as(status)))
		}
		return render(t, "markdown", &Results{Cases: []Case{c}})
	}
	expect(t, show(3), note+".*retries 1 runs it again alone")
	expect(t, show(3, Pass), note+"$")
	expect(t, show(3, Crash), "!The cause may lie")
	expect(t, show(0), "!The cause may lie")

	crash := timed(1e6).as(Crash)
	crash.EarlierCases = 3
	expect(t, render(t, "markdown", &Results{Cases: []Case{crash.tolerated()}}), note+"$")
	expect(t, render(t, "table", &Results{Cases: append(numbered(4), crash)}), "1 case of .*; an earlier case may be the cause")
}
