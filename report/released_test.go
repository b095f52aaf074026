package report

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// released opens a file that version 0.1.0 saved. Never regenerate these: later versions must open them.
// In negative.json one sample has had its sign changed by hand.
func released(t *testing.T, name string) (string, *Results) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "0.1.0", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	results, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return text, results
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	for name, verdict := range map[string]string{
		"pass":   `^PASS +2 cases \(2 pass\), 6 checks`,
		"mixed":  `^FAIL +4 cases \(1 fail, 1 tolerated fail, 1 pass, 1 skip\)`,
		"crash":  `^CRASH +crash`,
		"shard1": `^PASS +pass/size=64`,
	} {
		text, results := released(t, name)
		addedKind := regexp.MustCompile(`(?m)^ +"kind": .*\n`)
		if got := addedKind.ReplaceAllString(render(t, "json", results), ""); got != text {
			t.Errorf("%s changed on being read and written:\n%s", name, got)
		}
		expect(t, render(t, "table", results), verdict)
		for _, format := range Formats() {
			expect(t, render(t, format, results), results.Cases[0].Plan)
		}
	}
}

func TestReleasedShardsMerge(t *testing.T) {
	_, first := released(t, "shard1")
	_, second := released(t, "shard2")
	expect(t, render(t, "table", Merge(first)), "^Missing: shard 2 of 2", "^INCOMPLETE")
	expect(t, render(t, "table", Merge(second, first)), `^PASS +2 cases \(2 pass\)`, "!Missing")
}

func TestNegativeSamplesAreDropped(t *testing.T) {
	_, results := released(t, "negative")
	if got := results.Cases[0].Rows[0].HostNS; !slices.Equal(got, []int64{13480, 15452, 1461, 1182}) {
		t.Errorf("the samples are %v", got)
	}
	for _, format := range Formats() {
		expect(t, render(t, format, results), "negative", "!2374")
	}
	mixed := Row{Label: "Copy", Call: "clEnqueueCopyBuffer", Bytes: 1e6, HostNS: []int64{5, -1, 7}, DeviceNS: []int64{1, 2, 3}}
	allNegative := Row{Label: "Whole loop", Call: "loop", HostNS: []int64{-1}}
	results, err := Read(strings.NewReader(render(t, "json", runOf(passing(mixed, allNegative)))))
	if err != nil {
		t.Fatal(err)
	}
	c := &results.Cases[0]
	if !slices.Equal(c.Rows[0].DeviceNS, []int64{1, 3}) || c.rate(c.Rows[0]) != 0 || len(c.Rows[1].HostNS) != 0 {
		t.Errorf("%+v", c.Rows)
	}
	for _, format := range Formats() {
		expect(t, render(t, format, results), "Copy", "!NaN|Inf")
	}
}

func TestOldFindingsGetAKind(t *testing.T) {
	wrongData := Finding{Mismatch: &Mismatch{}}
	failedCall := Finding{Label: "copy", Position: "a.yaml:2:5", Call: "clEnqueueCopyBuffer", When: "loop 0"}
	budget := Finding{Label: "copy", Position: "a.yaml:2:5"}
	for _, c := range []struct {
		status   Status
		findings []Finding
		want     []Kind
	}{
		{Fail, []Finding{wrongData, failedCall}, []Kind{KindWrongData, KindViolation}},
		{Fail, []Finding{{Kind: KindBuild}}, []Kind{KindBuild}},
		{Slow, []Finding{budget, budget}, []Kind{KindBudget, KindBudget}},
		{Crash, []Finding{budget, {}}, []Kind{KindBudget, KindCrash}},
		{Timeout, []Finding{wrongData, failedCall}, []Kind{KindWrongData, KindTimeout}},
		{Error, []Finding{{Position: "a.yaml:2:5"}, {}}, []Kind{KindMistake, KindInternal}},
	} {
		results, err := Read(strings.NewReader(render(t, "json", runOf(Case{Status: c.status, Findings: c.findings}))))
		if err != nil {
			t.Fatal(err)
		}
		if got := mapSlice(results.Cases[0].Findings, func(f Finding) Kind { return f.Kind }); !slices.Equal(got, c.want) {
			t.Errorf("a case with the status %s has the kinds %v, want %v", c.status, got, c.want)
		}
	}
}
