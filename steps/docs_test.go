package steps_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestPlansInTheDocsAreValid(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	found := 0
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(text, -1) {
			if !regexp.MustCompile(`(?m)^steps:`).Match(block[1]) || strings.HasPrefix(string(block[1]), "recorded:") {
				continue // not a plan, or one without its files
			}
			found++
			if _, err := plantest.Mistakes(string(block[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if found == 0 {
		t.Error("the docs hold no plans")
	}
}
