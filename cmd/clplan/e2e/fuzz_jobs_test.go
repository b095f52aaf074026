package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestFuzzFindsTheSameWithAnyJobs(t *testing.T) {
	t.Parallel()
	found := func(jobs string) (plans string) {
		dir := t.TempDir()
		o := underLayer("CLPLAN_BUG=fill:drop").clplan(append(bufferFills, "--first", "3", "--plans", "30", "--jobs", jobs, "--dir", dir)...)
		if o.code != 1 || !strings.Contains(o.stdout, "30 plans in") || len(saved(t, dir)) != 1 {
			t.Fatalf("--jobs %s: exit code %d\n%s%s", jobs, o.code, o.stdout, o.stderr)
		}
		path := saved(t, dir)[0]
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return filepath.Base(path) + "\n" + regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(string(text), "")
	}
	one := found("1")
	three := found("3")
	if one != three {
		t.Errorf("one job found\n%s\nand three\n%s", one, three)
	}
}
