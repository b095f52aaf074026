package spec_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/clplan/clplan/plans"
	"github.com/clplan/clplan/report/internal/spec"
)

var (
	specKey = regexp.MustCompile(`(?m)^spec: (.*)$`)
	// choice finds the sections in an expression that picks one for each case.
	choice = regexp.MustCompile(`[?:] '([^']*)'`)
)

func TestEverySectionThatABundledPlanNamesHasALink(t *testing.T) {
	err := fs.WalkDir(plans.Files(), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".yaml") {
			return err
		}
		text, err := fs.ReadFile(plans.Files(), path)
		named := specKey.FindAllStringSubmatch(string(text), 1)
		if named == nil && strings.HasPrefix(path, "found/") {
			t.Errorf("%s names no section", path)
		}
		if named != nil && strings.Contains(named[0][1], "$(") {
			named = choice.FindAllStringSubmatch(named[0][1], -1)
		}
		for _, section := range named {
			if spec.Link(section[1]) == "" {
				t.Errorf("%s: there is no link for %q", path, section[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
