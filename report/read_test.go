package report

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// saved is a real run under a planted bug, as version 0.1.0 wrote it. Never regenerate it: later versions must open it.
func saved(t *testing.T) (string, *Results) {
	t.Helper()
	content, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	results, err := Read(strings.NewReader(string(content)))
	if err != nil {
		t.Fatal(err)
	}
	return string(content), results
}

func TestSavedResultsOpen(t *testing.T) {
	text, results := saved(t)
	for _, format := range Formats() {
		expect(t, render(t, format, results), "imagereadwrite/width=256", "clEnqueueWriteImage")
	}
	expect(t, render(t, "markdown", results), `\A\*\*FAIL\*\* .*4 cases \(1 fail, 3 pass\)`, "wrong data in 1024 of 2048 pixels", "overlap hid", "^name: overlap$")
	for _, e := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		encoded, _ := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		if got, err := Read(strings.NewReader(encoded)); err != nil || !reflect.DeepEqual(got, results) {
			t.Errorf("%v: other results, or %v", e, err)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	text, _ := saved(t)
	withCase := func(fields string) string { return `{"format_version": 1, "cases": [{` + fields + `}]}` }
	for _, c := range [][2]string{
		{"", "empty"}, {text[:len(text)/2], "cut short"}, {text + text, "more follows"},
		{"steps: []", "not clplan's results"}, {"[1]", "not clplan's results"}, {`{"cases": []}`, "not clplan's results"},
		{`{"format_version": 2, "cases": "elsewhere"}`, "newer clplan"}, {`{"format_version": 1}`, "no list of cases"},
		{`{"format_version": 1, "cases": [], "shard": 3, "shards": 2}`, "no shard 3/2"},
		{withCase(`"status": "fine"`), "unknown status"}, {withCase(`"status": "pass", "run": 1`), "not listed"},
		{withCase(`"status": "pass", "failures": 1`), "failed checks"}, {withCase(`"status": 1`), "damaged"},
		{withCase(`"status": "pass", "rows": [{"bytes": -1}]`), "negative"},
	} {
		if _, err := Read(strings.NewReader(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60s: got %v, want %s", c[0], err, c[1])
		}
	}
}
