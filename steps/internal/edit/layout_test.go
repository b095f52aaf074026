package edit

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// randomNode is mostly of bare words, and now and then of one that YAML treats in its own way.
func randomNode(random *rand.Rand, depth int) Node {
	usual := []string{"a", "-1", "RGBA/FLOAT", "1.5e+3", "x_y", "true", "0x10", "-x", "2001-01-01", "1-", "y"}
	odd := []string{"", "-", "--", "---", "Null", "-null", "~", "a b", "a: b", "a,b", "$(x)", "a\nb", " a\n\n b\n", "a\n\n", "a \nb", "\ta\nb", "\n\ta", "\na", "\n a", "\n", "a\u2028b\n", "[a]", "é'\"", ".5", "#", "<<", strings.Repeat("k", 129)}
	word := func() string {
		if random.IntN(6) == 0 {
			return odd[random.IntN(len(odd))]
		}
		return usual[random.IntN(len(usual))]
	}
	switch choice := random.IntN(5); {
	case depth > 0 && choice == 0:
		return List(randomNode(random, depth-1), randomNode(random, depth-1))
	case depth > 0 && choice == 1:
		return Map(cmp.Or(word(), "a"), randomNode(random, depth-1)).With(cmp.Or(word(), "b"), randomNode(random, depth-1))
	}
	return Text(word())
}

func randomStep(random *rand.Rand, depth int) Node {
	inner := func() Node { return List(randomStep(random, depth-1), randomStep(random, depth-1)) }
	var step Node
	switch choice := random.IntN(8); {
	case depth > 0 && choice == 0:
		step = Map("overlap", Map("device", inner()).With("host", inner()))
	case depth > 0 && choice == 1:
		step = Map("threads", List(inner(), inner()))
	case depth > 0 && choice == 2:
		step = Map("callback", Map("on", Text("a")).With("do", inner()).With("status", Text("b")))
	default:
		step = Map("fill", randomNode(random, 2))
	}
	if random.IntN(3) == 0 {
		step = step.With("label", randomNode(random, 1))
	}
	return step
}

// mustRead holds what the YAML library has read to the node that was printed, and each step to its line.
func mustRead(t *testing.T, p Plan, n Node, read *yaml.Node) {
	t.Helper()
	if n.step != nil {
		if got := p.StepAt(read.Line); got != n.step.ID {
			t.Fatalf("line %d has step %d, and not %d, in\n%s", read.Line, n.step.ID, got, p.Text())
		}
		n = n.step.written()
	}
	var items []Node
	for i, item := range n.Items {
		if n.isMapping() {
			items = append(items, Text(n.Keys[i]))
		}
		items = append(items, item)
	}
	if read.Kind != n.kind || read.Value != n.Text || read.Tag == "!!null" || len(read.Content) != len(items) {
		t.Fatalf("line %d has %q, and not %q, in\n%s", read.Line, read.Value, n.Text, p.Text())
	}
	for i, item := range items {
		mustRead(t, p, item, read.Content[i])
	}
}

func TestAPrintedPlanReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	language := NewLanguage(1)
	for range 300 {
		p := Plan{Language: language, Head: Map("name", randomNode(random, 1))}
		for range 3 {
			p.Add(sections[random.IntN(len(sections))], randomStep(random, 2))
		}
		var document yaml.Node
		err := yaml.Unmarshal([]byte(p.Text()), &document)
		if err != nil {
			t.Fatalf("%v in\n%s", err, p.Text())
		}
		mustRead(t, p, p.root(), document.Content[0])
	}
}
