package report

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func failing(id string, findings ...Finding) Case {
	c := timed(1e6)
	c.ID = id
	c.Findings = findings
	c.Judge(func(Status) bool { return false })
	return c
}

func named(id string) Case { return failing(id) }

var (
	wrongRead   = Finding{Kind: KindWrongData, Call: "clEnqueueReadImage", Message: "3 pixels"}
	refusedCopy = Finding{Kind: KindWrongStatus, Code: "CL_INVALID_VALUE", Call: "clEnqueueCopyImage"}
	crashInWait = Finding{Kind: KindCrash, Call: "clFinish"}
)

func mustReadBaseline(t *testing.T, text string) *Baseline {
	t.Helper()
	b, err := ReadBaseline("known.csv", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestBaselineJudgesCases(t *testing.T) {
	otherWords := wrongRead
	otherWords.Message = "4 pixels"
	otherCode := refusedCopy
	otherCode.Code = "CL_OUT_OF_RESOURCES"
	for _, test := range []struct {
		baseline string
		c        Case
		// unexpected is empty if the case must not count against the run.
		unexpected string
	}{
		{"", named("p"), ""},
		{"", failing("p", wrongRead), "a new fail (wrong-data clEnqueueReadImage)"},
		{"", failing("p", wrongRead).tolerated(), ""},
		{"", named("p").as(Skip), "a new skip"},
		{"p,Skip", named("p").as(Skip), ""},
		{"p,skip", named("p"), "it passes"},
		{"p,fail", named("p"), "it passes"},
		{"p,fail", named("p").as(Skip), "another status"},
		{"p,fail", failing("p", crashInWait), "another status"},
		{"p,FAIL", failing("p", refusedCopy), ""},
		{"p,fail,wrong-data clEnqueueReadImage", failing("p", otherWords), ""},
		{"p,fail,wrong-data", failing("p", wrongRead), ""},
		{"p,fail,wrong-data", failing("p", refusedCopy), "another way"},
		{"p,fail,wrong-data", failing("p", wrongRead, refusedCopy), "another way"},
		{"p,fail,wrong-data + wrong-status", failing("p", refusedCopy, wrongRead), ""},
		{"p,fail,wrong-data + wrong-status", failing("p", wrongRead), "another way"},
		{"p,fail,CL_INVALID_VALUE", failing("p", otherCode), "another way"},
		{"p,crash,crash clFinish", failing("p", wrongRead, crashInWait), "another way"},
		{"p,flaky", failing("p", crashInWait), ""},
		{"p,flaky", named("p"), ""},
		{"p/n=1,fail", failing("p/n=10", wrongRead), "a new fail"},
		{"p.*,fail", failing("p/n=1", wrongRead), "a new fail"},
		{"*=1,fail", failing("p/m=2/n=1", wrongRead), ""},
		{"p/n=1,pass\np/*,fail", failing("p/n=1", wrongRead), "a new fail"},
		{"p/n=1*,crash\np/*,fail", failing("p/n=10", crashInWait), ""},
		{`p/t=int\*,fail`, failing("p/t=int4", wrongRead), "a new fail"},
		{"p/s=a,b,fail#why", failing("p/s=a,b", wrongRead), ""},
	} {
		c := test.c
		mustReadBaseline(t, test.baseline).Judge(&c)
		if !strings.HasPrefix(c.Unexpected, test.unexpected) || c.Alarming() != (test.unexpected != "") {
			t.Errorf("%q on %s, %s: got %q, want %q", test.baseline, c.ID, c.Status, c.Unexpected, test.unexpected)
		}
	}
}

func TestWrittenBaselineAllowsItsResultsAndNoOthers(t *testing.T) {
	flaky := failing("p/flaky", wrongRead)
	flaky.AddRetry(new(named("p/flaky")))
	results := runOf(flaky, named("p/skip").as(Skip), named("p/fine"), failing("p/two", wrongRead, crashInWait))
	for _, id := range []string{"p/t=int*", `p/s=a,"b";c`, "#p", "=p", `p\d\*`, "p/s=a #b", "p/s=a\nb", "p/s=é ", "p/s=a,fail"} {
		results.Cases = append(results.Cases, failing(id, refusedCopy))
	}
	text := render(t, "baseline", results)
	expect(t, text, "^p/flaky,flaky", "^p/skip,skip$", "!p/fine", `^p/two,crash,crash clFinish \+ wrong-data clEnqueueReadImage$`, "!^=")
	results.Cases = append(results.Cases, failing("p/t=int4", refusedCopy))
	mustReadBaseline(t, text).Apply(results)
	for _, c := range results.Cases {
		if c.Alarming() != (c.ID == "p/t=int4") {
			t.Errorf("%q is %q with\n%s", c.ID, c.Unexpected, text)
		}
	}
}

func TestNewBaselineKeepsFlakyAndOmitLines(t *testing.T) {
	results := runOf(failing("p/n=1", wrongRead), failing("p/m=1", wrongRead), named("p/m=2"))
	mustReadBaseline(t, "p/n=*,flaky\np/big,omit # hangs\np/m=2,fail\n").Apply(results)
	expect(t, render(t, "baseline", results), `^p/n=\*,flaky$`, "^p/big,omit # hangs$", "^p/m=1,fail", "!p/n=1", "!p/m=2")
	if results.Baseline.Unmatched != nil {
		t.Errorf("unmatched: %q", results.Baseline.Unmatched)
	}
}

func TestBaselinesFromOtherPrograms(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("p/n=1\tfail\twrong-data\r\n")
	for _, text := range []string{
		utf16,
		"\ufeffp/n=1,fail,wrong-data\r\n",
		"# old Mac\rp/n=1,fail,wrong-data\r",
		"\"# a comment, quoted\",,\n,,\n\"p/n=1\",\"Fail\",\"wrong-data\",,\n",
		"sep=;\nID;Status;How\np/n=1;fail;wrong-data\n",
		"p/n=1,fail,wrong-data,reported in May\n",
		" p/n=1 , fail , wrong-data # see the tracker\n",
	} {
		b := mustReadBaseline(t, text)
		same := failing("p/n=1", wrongRead)
		other := failing("p/n=1", refusedCopy)
		b.Judge(&same)
		b.Judge(&other)
		if same.Alarming() || !other.Alarming() {
			t.Errorf("%q: %q and %q", text, same.Unexpected, other.Unexpected)
		}
	}
}

func TestMistakesInBaseline(t *testing.T) {
	_, err := ReadBaseline("known.csv", strings.NewReader("# fine\r\np,fial\nq\n,fail\nr,fail,bad pixels\ns,skip,wrong-data\nt,fail\nt,crash\n"))
	if err == nil {
		t.Fatal("no mistake was found")
	}
	expect(t, err.Error(), `^known.csv:2:3: unknown status "fial"`, "^known.csv:3:1: expected ID,STATUS", "^known.csv:4:1: the id is missing",
		`^known.csv:5:8: "bad pixels" is no way`, "^known.csv:6:8: .* skip takes none", "^known.csv:8:1: line 7 has this id too")
}

func TestCompareSeesEverySetback(t *testing.T) {
	otherCode := refusedCopy
	otherCode.Code = "CL_OUT_OF_RESOURCES"
	otherWords := wrongRead
	otherWords.Message = "4 pixels"
	listed := failing("p", wrongRead)
	mustReadBaseline(t, "p,fail").Judge(&listed)
	guessed := failing("p", Finding{Kind: KindViolation, Call: refusedCopy.Call})
	guessed.kindsAreGuessed = true
	for _, test := range []struct {
		before, after Case
		want          string
	}{
		{failing("p", wrongRead), failing("p", crashInWait), "^FAIL .* 1 failing worse"},
		{failing("p", crashInWait), failing("p", wrongRead), "^FAIL .* 1 failing in another way"},
		{failing("p", refusedCopy), failing("p", otherCode), "now wrong-status CL_OUT_OF_RESOURCES(?s:.*)^FAIL"},
		{failing("p", wrongRead), failing("p", wrongRead, refusedCopy), "^FAIL .* 1 failing in another way"},
		{named("p"), named("p").as(Skip), "^p +pass +skip +because(?s:.*)^FAIL .* 1 newly skipped"},
		{named("p").as(Timeout).tolerated(), failing("p", wrongRead), "^FAIL  1 case newly failing"},
		{named("p"), listed, "^FAIL  1 case newly failing"},
		{failing("p", wrongRead), failing("p", otherWords), "^PASS .* 1 still failing"},
		{failing("p", wrongRead, refusedCopy), failing("p", wrongRead), "^PASS"},
		{guessed, failing("p", refusedCopy), "^PASS"},
		{guessed, failing("p", wrongRead), "^FAIL"},
		{named("p").as(Skip), named("p"), "^PASS"},
	} {
		comparison, err := Compare(runOf(test.before), runOf(test.after), 0.5)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := comparison.Render(&out, "table", Options{}); err != nil {
			t.Fatal(err)
		}
		expect(t, out.String(), test.want)
	}
}
