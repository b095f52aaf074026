package edit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// A claim is a step that rests on its author's word, which no checker can test: that a want is right, that
// a kernel stays in bounds, that an error or a speed is due. The word holds only for the plan as it was.
// So a claim may be dropped, but neither it nor the steps that it depends on may be changed. The exception is an error
// that the checker knows to be due.

func (s Step) isClaim() bool {
	return s.Verb.Takes(syntax.Source) || s.Has(syntax.Want) || s.Has(syntax.Expect) || s.isExpression()
}

// isExpression reports whether the node is only worked out as the plan runs, and so may be anything.
func (n Node) isExpression() bool { return strings.Contains(strings.ReplaceAll(n.Text, "$$", ""), "$") }

// isExpression reports whether the verb's whole value is an expression.
func (s Step) isExpression() bool {
	return slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Name == "" && f.Value.isExpression() })
}

// changedClaims lists the IDs of the claims that differ from those of the original plan, or depend on something that does.
func (p Plan) changedClaims(original Plan) []int {
	var ids []int
	for _, claim := range p.All() {
		if !claim.isClaim() {
			continue
		}
		// Its author has spoken only for the loops that there were: a sum may drift, or an index run out.
		if claim.Section == Looped && p.Loops() > original.Loops() {
			ids = append(ids, claim.ID)
			continue
		}
		basis := p.basis(claim.ID)
		if basis.Equal(original.basis(claim.ID)) {
			continue
		}
		// What holds in every loop holds in the first.
		before, _ := original.Find(claim.ID)
		if before.Section == Looped && !before.Has(syntax.Expect) && basis.Equal(original.WithLoops(1).basis(claim.ID)) {
			continue
		}
		ids = append(ids, claim.ID)
	}
	return p.withoutProven(ids, original)
}

// basis spells out a claim and all that it depends on.
func (p Plan) basis(id int) Node {
	all := p.All()
	at := slices.Index(IDs(all), id)
	if at < 0 {
		return Node{}
	}
	claim := all[at]
	sources := p.Feeding(id)
	if claim.Verb.Takes(syntax.Source) {
		sources = append(sources, keepingDeviceQueues(all[:at])...)
	}
	want := claim.Get(syntax.Want)
	hasBudget := len(claim.Values(syntax.Budget)) > 0 || claim.Get(syntax.Expect).isExpression()
	// An error from a step that names no object may be due to any state.
	dependsOnState := claim.Has(syntax.Expect) && claim.Verb.Args == nil
	// A checksum may be that of fresh data, which every earlier step has a part in.
	maySum := want.Has("crc32") || want.isExpression() || claim.isExpression()
	sumsFreshData := maySum && slices.ContainsFunc(sources, Step.mayWriteFreshData)
	// Each random number follows from those drawn before it.
	isRandom := mention(drawsRandomly, append(sources, claim))
	// The checker judges the order of steps, so that may change, unless the claim is about an event.
	dependsOnOrder := slices.ContainsFunc(all, func(s Step) bool { return s.makesEventFor(claim) })
	// Whether an event has an error or times to give is up to its step's queue and wait list.
	dependsOnOrder = dependsOnOrder || dependsOnState && claim.Verb.Takes(syntax.NamesEvents)
	if hasBudget || dependsOnState || sumsFreshData || isRandom || dependsOnOrder {
		sources = all[:at:at]
	}
	parts := []Node{claim.essence(dependsOnOrder || claim.Has(syntax.Expect))}
	for _, inner := range claim.All()[1:] {
		parts = append(parts, inner.essence(true))
	}
	if sumsFreshData { // proving writes takes fresh data too
		parts = append(parts, p.Head.Get("prove-writes"))
	}
	dependsOnLoops := mention(usesLoop, append(sources, claim))
	for _, s := range sources {
		parts = append(parts, s.essence(dependsOnOrder))
		if s.Section == Looped && p.Loops() > 1 {
			parts = append(parts, Text("in the loop"))
			dependsOnLoops = true
		}
	}
	if hasBudget || dependsOnLoops && claim.Section == Teardown {
		parts = append(parts, Text(claim.Section), p.Head.Get("warmup"), p.Head.Get("loops"))
		// With no looped step, no loop is run or counted.
		if !slices.ContainsFunc(all, func(s Step) bool { return s.Section == Looped }) {
			parts = append(parts, Text("no loop"))
		}
	}
	return List(parts...)
}

// keepingDeviceQueues lists the steps that make, retain or release a device-side queue, which a kernel uses without naming it.
func keepingDeviceQueues(steps []Step) []Step {
	var queues nameSet
	for _, s := range steps {
		if !s.Arg("on-device").IsNull() {
			queues.add(s.Values(syntax.Makes))
		}
	}
	if queues.names == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(steps), func(s Step) bool {
		return !slices.ContainsFunc(s.Values(syntax.Makes, syntax.Uses), queues.mayHave)
	})
}

var usesLoop = lazy.NewRegexp(`(?s)\$.*\bloop\b`)

func mention(expression lazy.Regexp, steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool {
		return slices.ContainsFunc(s.written().Scalars(), expression.MatchString)
	})
}

// essence is what a step itself does, and how often.
func (s Step) essence(withOrder bool) Node {
	if !withOrder {
		s = s.Unordered()
	}
	s = s.Filter(func(f Field) bool { return !f.Is(syntax.Label, syntax.Steps) })
	return List(s.written(), List(s.enclosing...))
}

func (s Step) makesEventFor(user Step) bool {
	return slices.ContainsFunc(s.Fields, func(f Field) bool {
		return f.Kind == syntax.Event && slices.Contains(user.Values(syntax.Reads, syntax.Uses), f.Value.Text)
	})
}

// mayWriteFreshData holds unless the step's data is plainly constant.
func (s Step) mayWriteFreshData() bool {
	data := s.Get(syntax.Data)
	switch {
	case data.IsNull():
		return s.Verb.Takes(syntax.Data) && s.Has(syntax.Writes) || s.isExpression()
	case data.isMapping():
		return data.Has("random")
	}
	_, err := strconv.ParseFloat(data.Text, 64)
	return err != nil
}
