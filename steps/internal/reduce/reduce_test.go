package reduce

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var language = edit.NewLanguage(1)

// fakeDriver refuses the first step for which it holds.
type fakeDriver func(p edit.Plan, s edit.Step, alone bool) bool

var refusal = Symptom{Status: report.Fail, Kind: report.KindWrongStatus}

func (refuses fakeDriver) run(p edit.Plan, alone bool) Outcome {
	for _, s := range p.All() {
		if refuses(p, s, alone) {
			return Outcome{Symptom: refusal, Step: s.ID}
		}
	}
	return Outcome{Symptom: Symptom{Status: report.Pass}}
}

func (refuses fakeDriver) Run(_ context.Context, p edit.Plan) Outcome { return refuses.run(p, false) }

func (refuses fakeDriver) RunAlone(_ context.Context, p edit.Plan) Outcome {
	return refuses.run(p, true)
}

// node reads YAML without plan.Load, which would refuse a made-up verb.
func node(written *yaml.Node) edit.Node {
	if written.Kind == yaml.ScalarNode {
		return edit.Text(written.Value)
	}
	var items []edit.Node
	for _, item := range written.Content {
		items = append(items, node(item))
	}
	if written.Kind != yaml.MappingNode {
		return edit.List(items...)
	}
	var mapping edit.Node
	for pair := range slices.Chunk(items, 2) {
		mapping = mapping.With(pair[0].Text, pair[1])
	}
	return mapping
}

func reduceText(searching context.Context, t *testing.T, l *edit.Language, text string, driver fakeDriver) Failure {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	p := edit.Plan{Language: l}
	for _, step := range node(document.Content[0]).Get("steps").Items {
		p.Add(edit.Looped, step)
	}
	f := Confirm(t.Context(), driver, p, Outcome{Symptom: refusal}, 100)
	return Reduce(t.Context(), searching, driver, f, func(edit.Plan) {})
}

func wantSteps(t *testing.T, f Failure, lines ...string) {
	t.Helper()
	want := "steps:\n  - " + strings.Join(lines, "\n  - ") + "\n"
	if f.Plan.Text() != want || f.Failed == 0 {
		t.Errorf("%d of %d runs failed of\n%swant\n%s", f.Failed, f.Runs, f.Plan.Text(), want)
	}
}

const long = `steps:
  - create-buffer: {name: a, size: 4096, flags: USE_HOST_PTR, data: pattern}
  - create-buffer: {name: b, size: 4096, data: pattern}
  - write: {to: a, offset: 100}
  - fill: {to: b, offset: 64, size: 640}
  - copy: {from: a, to: b}
  - read: {from: b}
`

func TestFlakyFailureIsRetried(t *testing.T) {
	runs := 0
	random := rand.New(rand.NewPCG(1, 1))
	f := reduceText(t.Context(), t, language, long, func(_ edit.Plan, s edit.Step, _ bool) bool {
		if s.Verb.Name != "fill" {
			return false
		}
		runs++
		return runs > 3 && random.IntN(3) == 0
	})
	wantSteps(t, f, "create-buffer: {name: b, size: 1, data: pattern}", "fill: {to: b}")
}

func TestResultFailsAlone(t *testing.T) {
	f := reduceText(t.Context(), t, language, long, func(p edit.Plan, s edit.Step, alone bool) bool {
		return s.Verb.Name == "fill" && (!alone || strings.Contains(p.Text(), "write:"))
	})
	if !strings.Contains(f.Plan.Text(), "write:") || len(f.Plan.Steps) != 4 {
		t.Errorf("want the write, the fill and their buffers:\n%s", f.Plan.Text())
	}
}

func TestSearchEndsOnTime(t *testing.T) {
	searching, stop := context.WithCancel(t.Context())
	defer stop()
	f := reduceText(searching, t, language, long, func(_ edit.Plan, s edit.Step, alone bool) bool {
		if !alone {
			stop()
		}
		return s.Verb.Name == "fill"
	})
	wantSteps(t, f, "create-buffer: {name: b, size: 4096, data: pattern}", "fill: {to: b, offset: 64, size: 640}")
}

func TestWhatIsNoPartOfTheCauseBecomesPlain(t *testing.T) {
	const text = `steps:
  - create-queue: {name: q}
  - create-image: {name: i, size: [33, 9, 4], type: 2d-array, format: BGRA/UNORM_INT8, flags: ALLOC_HOST_PTR, data: 7}
  - overlap: {device: [{kernel-write: {to: i, origin: [7, 2, 1], region: [20, 3, 2], passes: 2}, queue: q}]}
`
	f := reduceText(t.Context(), t, language, text, func(_ edit.Plan, s edit.Step, _ bool) bool {
		origin := s.Values(syntax.Origin)
		return s.Has(syntax.Writes) && len(origin) > 1 && origin[1] != "0"
	})
	wantSteps(t, f, "create-image: {name: i, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: pattern}", "write: {to: i, origin: [0, 1]}")
}

// The reducer has never heard of these verbs, and their keys are unlike any real ones.
func TestRolesSuffice(t *testing.T) {
	madeUp := &edit.Language{Check: func(string) error { return nil }}
	madeUp.Modifiers = language.Modifiers
	madeUp.Verbs = append(slices.Clone(language.Verbs),
		syntax.Verb{Name: "dig", Args: []syntax.Arg{
			{Name: "pit", Role: syntax.Makes, Required: true},
			{Name: "depth", Role: syntax.Size, Required: true},
		}},
		syntax.Verb{Name: "stir", Args: []syntax.Arg{
			{Name: "pits", Role: syntax.Uses, Required: true},
			{Name: "manner", Role: syntax.Flags},
			{Name: "turns", Role: syntax.Count},
			{Name: "spoon", Role: syntax.Option},
		}},
		syntax.Verb{Name: "crews", Operand: &syntax.Arg{Role: syntax.Steps}},
	)
	const text = `steps:
  - dig: {pit: a, depth: 1024}
  - dig: {pit: b, depth: 300}
  - dig: {pit: c, depth: 300}
  - crews:
      - [{stir: {pits: [c]}}]
      - - stir: {pits: [a], turns: 2}
        - {stir: {pits: [a, b, c], manner: [FAST, LEFT], turns: 90, spoon: wooden}, sync: none}
`
	f := reduceText(t.Context(), t, madeUp, text, func(p edit.Plan, s edit.Step, _ bool) bool {
		turns, _ := s.Get(syntax.Count).Int()
		isDug := strings.Contains(p.Text(), "pit: b")
		return isDug && turns > 2 && slices.Contains(s.Values(syntax.Uses), "b") && slices.Contains(s.Values(syntax.Flags), "LEFT")
	})
	wantSteps(t, f, "dig: {pit: b, depth: 0}", "stir: {pits: [b], manner: [LEFT], turns: 3}")
}
