package generate

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/verbs"
)

func TestEveryVerbIsGenerated(t *testing.T) {
	generates := func(g *Generator, verb string, plans int) bool {
		for number := 1; number <= plans; number++ {
			if slices.ContainsFunc(g.Plan(number).All(), func(s edit.Step) bool { return s.Verb.Name == verb }) {
				return true
			}
		}
		return false
	}
	for _, verb := range verbs.Table {
		if !generates(nominal(), verb.Name, 200) {
			t.Errorf("no plan has %s; give it a line in actions", verb.Name)
		}
		if !slices.Contains(Verbs(), verb.Name) || !generates(nominal(verb.Name), verb.Name, 10) {
			t.Errorf("--verbs %s does not give that verb", verb.Name)
		}
	}
}

func TestProgramsTakeEveryRoute(t *testing.T) {
	var all strings.Builder
	g := nominal("build", "query", "release")
	for number := 1; number <= 30; number++ {
		all.WriteString(g.Plan(number).Text())
	}
	for _, word := range []string{"il: ", "binary-of: ", "link: ", "-create-library", "headers:", "PROGRAM_", "release: program", "name: down"} {
		if !strings.Contains(all.String(), word) {
			t.Errorf("no plan has %q", word)
		}
	}
}
