package plan

import (
	"slices"
	"strings"
	"testing"
)

// Neighbours share a condition's outcome only where evaluating it for each would give the same.
func TestExcludeAgreesWithJudgingEachCaseAlone(t *testing.T) {
	const start = `
params: {sum: "$(a + c)", twice: "$(2 * sum)", drawn: "$(randint(0, 3))", plain: $b}
matrix: {a: [0, 1, 2], b: [true, false], c: [0, 1, 2, 3]}
steps: []
`
	conditions := []string{`"$(a == 1)"`, `$b`, `$plain`, `"$(c == 2)"`, `"$(sum == 9)"`, `"$(twice == 4)"`,
		`"$(drawn == 0)"`, `"$(randint(0, 2) == 0)"`, `"$(a == 0 && randint(0, 1) == 0)"`, `"$(1 > 2)"`}
	load := func(text string) (*Plan, []*Case) {
		p, err := Load("plan", strings.NewReader(strings.Replace(text, "[]", "[{flush: default}]", 1)))
		if err != nil {
			t.Fatal(err)
		}
		cases, err := p.Cases(Settings{Seed: 3}, Facts{})
		if err != nil {
			t.Fatal(err)
		}
		return p, cases
	}
	_, all := load(start)
	for _, first := range conditions {
		for _, second := range conditions {
			p, kept := load(start + "exclude: [" + first + ", " + second + "]")
			for _, c := range all {
				_, excluded, err := firstThatIs(true, p.root.Field("exclude"), c.scope())
				isKept := slices.ContainsFunc(kept, func(k *Case) bool { return k.ID == c.ID })
				if err != nil || isKept == excluded {
					t.Fatalf("exclude: [%s, %s] keeps %s: %v; error: %v", first, second, c.ID, isKept, err)
				}
			}
		}
	}
}
