package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
)

// checked is a case that only checks. Axes are written name=value.
func checked(axes ...string) Case {
	c := timed(1e6, axes...)
	c.Loops = 1
	for i := range c.Rows {
		c.Rows[i].HostNS = []int64{1e6}
	}
	return c
}

func (c Case) finding(f Finding) Case {
	c.Status = f.Kind.Status()
	c.Findings = []Finding{f}
	return c
}

// images has three faults. No two of its messages are alike.
func images() *Results {
	r := runOf()
	for n := range 30 {
		for _, kind := range []string{"1d", "2d", "3d"} {
			for _, route := range []string{"fill", "copy"} {
				c := checked(fmt.Sprint("format=f", n), "kind="+kind, "route="+route)
				message := "trouble in " + c.ID
				switch {
				case n == 29:
					c = c.as(Skip)
				case kind == "1d" && route == "fill":
					c = c.finding(Finding{Kind: KindCrash, Call: "clEnqueueFillImage", Message: message})
				case kind == "1d":
					c = c.finding(Finding{Kind: KindWrongStatus, Code: "CL_INVALID_VALUE", Call: "clEnqueueCopyImage", Message: message})
				case n == 7 && (kind == "2d" || route == "fill"):
					c = c.finding(Finding{Kind: KindWrongData, Call: "clEnqueueReadImage", Message: message})
				}
				r.Cases = append(r.Cases, c)
			}
		}
	}
	return r
}

func renderWith(t *testing.T, options Options, results *Results) string {
	t.Helper()
	var out strings.Builder
	if err := Render(&out, results, "table", options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSummaryGroupsFailuresByCause(t *testing.T) {
	const want = `Device    Gpu, driver 1.0

Failures by cause
CRASH  29 cases of p: a crash in clEnqueueFillImage; every case with kind=1d, route=fill
  trouble in p/format=f0/kind=1d/route=fill
  clplan run p.yaml --case p/format=f0/kind=1d/route=fill
FAIL  29 cases of p: CL_INVALID_VALUE in clEnqueueCopyImage; every case with kind=1d, route=copy
  trouble in p/format=f0/kind=1d/route=copy
  clplan run p.yaml --case p/format=f0/kind=1d/route=copy
FAIL  3 cases of p: wrong data in clEnqueueReadImage; 3 of the 4 cases with format=f7, kind=2d|3d
  trouble in p/format=f7/kind=2d/route=fill
  clplan run p.yaml --case p/format=f7/kind=2d/route=fill

CRASH  180 cases (29 crash, 32 fail, 113 pass, 6 skip), 180 checks
`
	if got := renderWith(t, Options{Quiet: true}, images()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	whole := render(t, "table", images())
	_, summary, _ := strings.Cut(want, "\n\n")
	if !strings.HasSuffix(whole, summary) || strings.Count(whole, "\nProblem ") != 3 {
		t.Errorf("the table should detail each cause once, and end with the summary:\n%s", whole)
	}
	expect(t, render(t, "markdown", images()), `\A.*\n\n### Failures by cause\n\n\*\*CRASH\*\* 29 cases of p`)
}

func TestOneCheckTellsTwoRoutesApart(t *testing.T) {
	after := func(call string) Case {
		return checked("by=" + call).finding(Finding{Kind: KindWrongData, Call: "clRead", Mismatch: &Mismatch{Route: []string{"step 1 (x) of loop 0: " + call}}})
	}
	expect(t, renderWith(t, Options{Quiet: true}, runOf(after("clFill"), after("clCopy"))), "1 case of p: wrong data in clRead after clFill$", "after clCopy$")
}

func TestSummaryFitsAScreen(t *testing.T) {
	for causes, last := range map[int]string{17: `--case p/n=16\n\n`, 25: `--case p/n=24\n\n`, 500: `^Left out: 474 more causes, with 474 cases`} {
		r := runOf()
		for n := range causes {
			r.Cases = append(r.Cases, checked(fmt.Sprint("n=", n)).finding(Finding{Kind: KindCrash, Call: fmt.Sprint("cl", n), Message: strings.Repeat("long ", 99)}))
		}
		got := renderWith(t, Options{Quiet: true}, r)
		expect(t, got, last)
		if lines := strings.Count(got, "\n"); lines > 60 {
			t.Errorf("%d causes take %d lines", causes, lines)
		}
	}
}

func TestSummaryLeavesOutWhatIsExpected(t *testing.T) {
	baseline, err := ReadBaseline("b.csv", strings.NewReader("p/*/kind=1d/route=fill,crash\np/format=f29/*,flaky\np/format=f7/*,flaky"))
	if err != nil {
		t.Fatal(err)
	}
	r := images()
	baseline.Apply(r)
	expect(t, renderWith(t, Options{Quiet: true}, r), `^FAIL  28 cases of p \(unexpected\): CL_INVALID_VALUE`, "!a crash in", "!wrong data in")
}

func TestCommandRepeatsOneCase(t *testing.T) {
	c := checked("n=1")
	c.Device.Index = 2
	r := runOf(c)
	r.Command = strings.Fields("clplan run a b --device all --set x=1 --seed 7 --case n --log --jobs 2 --shard 1/2 --fail-fast --baseline b.csv --timeout 5s")
	const want = "clplan run a b --set x=1 --seed 7 --timeout 5s --device 2 --case p/n=1"
	if got := commandLine(r.commandFor(&c)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTimesAreShownOnlyIfWanted(t *testing.T) {
	const times = "median|GB/s|ms"
	for _, r := range []*Results{runOf(checked()), images(), Merge(images(), runOf(checked().on(Device{Name: "Other"})))} {
		expect(t, render(t, "table", r), "!"+times)
		expect(t, render(t, "html", r), "!median|GB/s|<svg")
	}
	expect(t, renderWith(t, Options{Log: true}, runOf(checked())), times)
	asked := runOf(checked())
	asked.Command = append(asked.Command, "--loops", "1")
	expect(t, render(t, "table", asked), times)
	expect(t, render(t, "table", runOf(changed(checked(), func(c *Case) { c.Warmup = 1 }))), times)
}

func TestSizesReadAsTheyWereWritten(t *testing.T) {
	c := checked("size=65536").finding(Finding{Kind: KindCrash})
	c.Axes[0].Value = "64KiB"
	expect(t, render(t, "table", runOf(c)), "^Params +size=64KiB$", "^CRASH +p/size=65536$")
	expect(t, renderWith(t, Options{Quiet: true}, runOf(c)), "a crash; size=64KiB$", "--case p/size=65536$")
}

// twoDrivers differ in two cases, and the second lacks a third.
func twoDrivers() *Results {
	mended := images()
	for i := range mended.Cases {
		mended.Cases[i].Device.Driver = "2.0"
	}
	mended.Cases[0].Status = Pass
	mended.Cases[0].Findings = nil
	mended.Cases[2] = mended.Cases[2].as(Skip)
	mended.Cases = mended.Cases[:len(mended.Cases)-1]
	return Merge(images(), mended)
}

func TestGridFoldsTheRowsThatAgree(t *testing.T) {
	const agreed = "The devices agree on 177 cases: 28 crash, 32 fail, 112 pass, 5 skip"
	expect(t, render(t, "table", twoDrivers()),
		`^case +A: Gpu +B: Gpu\n[- ]+\np/format=f0/kind=1d/route=fill +CRASH +pass\np/format=f0/kind=2d/route=fill +pass +skip\np/format=f29/\S+ +skip\n\n`+agreed,
		"^CRASH  57 cases of p on A, B: ")
	expect(t, render(t, "markdown", twoDrivers()), `^\| \*\*p/format=f0/kind=1d/route=fill\*\* \| \*\*CRASH\*\* \| \*\*pass\*\* \|$`, agreed, `!^\| .*format=f1/`)
	page := render(t, "html", twoDrivers())
	if rows, folded := strings.Count(page, `<tr id="case-`), strings.Count(page, `class="folded" hidden`); rows != 180 || folded != 177 {
		t.Errorf("%d rows, of which %d are folded", rows, folded)
	}
}

func TestHTMLLinksToEachFailure(t *testing.T) {
	page := render(t, "html", images())
	expect(t, page, `<body>\n<p>.*\n<h2>Failures by cause</h2>`)
	linked := map[string]bool{}
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		linked[link[1]] = true
		if strings.Count(page, ` id="`+link[1]+`"`) != 1 {
			t.Errorf("a link leads to %s, which is not there once", link[1])
		}
	}
	if len(linked) != 61+3 {
		t.Errorf("links lead to %d places, for 61 failures of 3 causes", len(linked))
	}
}

func TestChromiumFiltersCases(t *testing.T) {
	t.Parallel()
	dom := inChromium(t, "file://"+saveAs(t, "html", twoDrivers())+"?status=fail&text=F7+fill")
	var shown []string
	for _, row := range regexp.MustCompile(`<tr id="case-([^>]*)><td>([^<]*)`).FindAllStringSubmatch(dom, -1) {
		if !strings.Contains(row[1], "hidden") {
			shown = append(shown, row[2])
		}
	}
	if got := strings.Join(shown, " "); got != "p/format=f7/kind=2d/route=fill p/format=f7/kind=3d/route=fill" {
		t.Errorf("the page shows %s", got)
	}
}

func BenchmarkReportOfManyCases(b *testing.B) {
	r := runOf()
	for n := range 100_000 {
		c := checked(fmt.Sprint("a=", n/100), fmt.Sprint("b=", n%100))
		if n%2 == 0 {
			c = c.finding(Finding{Kind: KindCrash, Call: fmt.Sprint("cl", n%100), Message: "died"})
		}
		r.Cases = append(r.Cases, c)
	}
	for _, format := range []string{"table", "markdown", "html"} {
		b.Run(format, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := Render(io.Discard, r, format, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
