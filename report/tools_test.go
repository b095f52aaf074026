package report

import (
	"encoding/csv"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These tests give each format to a reader that is not ours.

const nasty = "=cmd|'x' <script>document.title='owned'</script><img src=x> ]]> */ {code} \x1b[2J\x00\uffff\xff \"q\",\nBenchmarkFake 1 1 ns/op"

func nastyResults() *Results {
	wrong := hostile(nasty)
	wrong.Findings[0].Mismatch = &Mismatch{Unit: nasty, Low: []int64{0, 1, 2}, High: []int64{3, 4, 5}, Map: []string{"#+.", nasty}}
	right := changed(hostile(nasty), func(c *Case) {
		c.Status, c.Findings, c.Rows[0].Timeline = Pass, nil, []Span{{nasty, nasty, 0, 1e6}}
	})
	r := runOf(wrong, right)
	r.Plans[0] = Source{"p", nasty, nasty}
	return r
}

func TestNoFormatHasControlCharacters(t *testing.T) {
	for _, format := range Formats() {
		expect(t, render(t, format, nastyResults()), "![\x00\x1b]", "cmd")
	}
}

func TestJUnitParses(t *testing.T) {
	var got struct {
		junitCounts
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(render(t, "junit", nastyResults())), &got); err != nil {
		t.Fatal(err)
	}
	cases := got.Cases
	if got.Tests != 2 || got.Failures != 1 || cases[0].Name == cases[1].Name || !strings.Contains(cases[0].Failure.Text, "<script>") {
		t.Errorf("%+v", got)
	}
}

func TestCSVHasNoFormulas(t *testing.T) {
	table, err := csv.NewReader(strings.NewReader(render(t, "csv", nastyResults()))).ReadAll()
	if err != nil || len(table) != 3 {
		t.Fatalf("%d lines, %v", len(table), err)
	}
	for _, cell := range slices.Concat(table...) {
		if strings.HasPrefix(cell, "=") {
			t.Error(cell)
		}
	}
	if rate := slices.Index(table[0], "gb_per_s"); table[1][rate] != "" || table[2][rate] != "8.388608" {
		t.Errorf("the rates are %q for wrong data and %q for right", table[1][rate], table[2][rate])
	}
}

func saveAs(t *testing.T, format string, results *Results) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report."+format)
	if err := os.WriteFile(path, []byte(render(t, format, results)), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBenchstatReadsBench(t *testing.T) {
	t.Parallel()
	benchstat := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "go", append([]string{"tool", "benchstat"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	before, after := timed(1e6, "n=a b"), timed(2e6, "n=a b").on(Device{Name: "Gpu", Driver: "2.0"})
	expect(t, benchstat(saveAs(t, "bench", runOf(before)), saveAs(t, "bench", runOf(after))), `n=a_b/step=1_Copy/.* \+100.00% \(p=0.000 n=10\)`, `B/s`, `-50.00%`)
	expect(t, benchstat("-col", "device", saveAs(t, "bench", runOf(before, after))), "A: Gpu .* B: Gpu", `\+100.00%`)
	expect(t, benchstat(saveAs(t, "bench", nastyResults())), `call=clEnqueueCopyImage/bytes=16777216 +2.000m`, "!^Fake")
}

// inChromium is the page's markup once its script has run.
func inChromium(t *testing.T, address string) string {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir=" + t.TempDir(), "--dump-dom", address,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	dom, err := exec.CommandContext(t.Context(), "chromium", args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(dom)
}

func TestChromiumShowsHTML(t *testing.T) {
	t.Parallel()
	_, results := saved(t)
	dom := inChromium(t, "file://"+saveAs(t, "html", Merge(results, rivals(), nastyResults())))
	dom = strings.Replace(dom, "<script>"+filterScript+"</script>", "", 1)
	expect(t, dom, "<title>FAIL ", `<dd>=cmd\|'x' &lt;script&gt;`, `!>[^<"]*<(script|img|link|iframe)`, "!NaN|Inf\"|ZgotmplZ",
		"<b>Rate against size on A", "<b>Rate against size on B", "<b>Spread of ", "<b>Timeline of overlap", `<rect class="wrong cell"`, `best">\[2.00\]`)
}
