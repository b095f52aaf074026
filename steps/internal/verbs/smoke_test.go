package verbs

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/plans"
)

func TestSmokeHasEveryVerb(t *testing.T) {
	files, err := fs.Glob(plans.Files(), "smoke/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]bool{}
	for _, file := range files {
		text, _ := fs.ReadFile(plans.Files(), file) // it was just listed
		p, err := plan.Load(file, strings.NewReader(string(text)))
		if err != nil {
			t.Fatal(err)
		}
		setup, steps, teardown := p.Steps()
		noteKeys(used, setup, steps, teardown)
	}
	for _, verb := range Table {
		if !used[verb.Name] {
			t.Errorf("no step in plans/smoke has the verb %s", verb.Name)
		}
	}
}

// noteKeys notes the keys of each step, and of those in its group.
func noteKeys(used map[string]bool, lists ...[]plan.Value) {
	for _, steps := range lists {
		for _, step := range steps {
			for key := range step.Fields() {
				used[key.String()] = true
			}
			noteKeys(used, step.Field("group").Items())
		}
	}
}
