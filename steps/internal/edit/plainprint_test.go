package edit

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomNode is mostly of bare words, and now and then of one that YAML treats in its own way.
func randomNode(random *rand.Rand, depth int) Node {
	usual := []string{"a", "-1", "RGBA/FLOAT", "1.5e+3", "x_y", "true", "0x10", "-x", "2001-01-01", "1-", "y"}
	odd := []string{"", "-", "--", "---", "Null", "-null", "~", "a b", "a: b", "a,b", "$(x)", "a\nb", ".5", "#", "<<", strings.Repeat("k", 129)}
	word := func() string {
		if random.IntN(60) == 0 {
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

func TestPlainPrinterAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	language := NewLanguage(1)
	plain := 0
	for range 400 {
		p := Plan{Language: language, Head: Map("name", randomNode(random, 1))}
		for range 3 {
			p.Add(sections[random.IntN(len(sections))], randomStep(random, 2))
		}
		if printPlain(p.root()).gaveUp {
			continue
		}
		plain++
		text := p.textInFull()
		if p.Text() != text {
			t.Fatalf("got\n%s\nwant\n%s", p.Text(), text)
		}
		for line := range strings.Count(text, "\n") + 2 {
			if p.StepAt(line) != p.stepAtInFull(line) {
				t.Fatalf("line %d has step %d, and not %d, in\n%s", line, p.stepAtInFull(line), p.StepAt(line), text)
			}
		}
	}
	if plain < 100 {
		t.Errorf("only %d plans were compared", plain)
	}
}
