package draft

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A claim is a step that rests on its author's word, which the model cannot check: that a want is
// right, that a kernel stays in bounds, that an error or a speed is due. The word holds only for
// the plan as it was, so a claim may go, but may not be changed, nor may what it rests on.

func isClaim(s Step) bool {
	return s.Verb() == "kernel" || s.Args().Has("want") || s.Has("expect") || s.Args().isExpression()
}

// unfounded lists the IDs of the claims that do not stand on the same grounds in the plan that this was made from.
func (p Plan) unfounded(from Plan) (ids []int) {
	var vouched []string
	for i, s := range from.Unnested() {
		if isClaim(s) {
			vouched = append(vouched, grounds(from, i)...)
		}
	}
	for i, s := range p.Unnested() {
		if isClaim(s) && !slices.Contains(vouched, grounds(p, i)[0]) {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

// grounds spells out what a claim rests on. Any further forms are those that it also vouches for.
func grounds(p Plan, at int) []string {
	all := p.Unnested()
	claim, feeding := all[at], p.Feeding(at)
	expect := claim.Get("expect")
	want := claim.Args().Get("want")
	budget := expect.Has("min-rate") || expect.Has("max-time") || expect.isExpression()
	checksum := want.Has("crc32") || want.isExpression() || claim.Args().isExpression()
	// A checksum may be that of fresh data, which every earlier step has a part in. An error may be due to any state.
	// Each random number follows from those drawn before it.
	fresh := checksum && slices.ContainsFunc(feeding, mayWriteFreshData)
	random := mentions(claim, drawsRandomly) || slices.ContainsFunc(feeding, func(s Step) bool { return mentions(s, drawsRandomly) })
	if budget || expect.Has("error") && claim.Args().Keys == nil || fresh || random {
		feeding = all[:at]
	}
	text, looped := "", false
	if fresh { // proving writes takes fresh data too
		text = p.Head.Get("prove-writes").String()
	}
	for _, s := range feeding {
		// The model judges the order of steps, so how they are ordered may change.
		text += s.Without("label", "queue", "sync", "id", "wait-for").String()
		if s.Section == Looped && p.Loops() > 1 {
			text, looped = text+" in the loop", true
		}
	}
	if budget || claim.Section == Teardown && (looped || usesLoop.MatchString(text) || mentions(claim, usesLoop)) {
		text += claim.Section + p.Head.Get("warmup").String() + p.Head.Get("loops").String()
		// With no looped step, no loop is run or counted.
		text += strconv.FormatBool(slices.ContainsFunc(all, func(s Step) bool { return s.Section == Looped }))
	}
	if claim.Has("expect") {
		return []string{text + claim.Without("label").String()}
	}
	forms := []string{text + claim.Without("label", "queue", "sync", "id", "wait-for").String()}
	if looped && claim.Section == Looped { // what holds in every loop holds in the first
		p.Head = p.Head.Without("warmup", "loops")
		forms = append(forms, grounds(p, at)...)
	}
	return forms
}

var usesLoop = regexp.MustCompile(`(?s)\$.*\bloop\b`)

func mentions(s Step, expression *regexp.Regexp) bool {
	return slices.ContainsFunc(s.Scalars(), expression.MatchString)
}

// isExpression reports whether the node is only worked out as the plan runs, and so may be anything.
func (n Node) isExpression() bool { return strings.Contains(strings.ReplaceAll(n.Text, "$$", ""), "$") }

// mayWriteFreshData holds unless the step's data is plainly constant, since fresh data can be spelled in many ways.
func mayWriteFreshData(s Step) bool {
	data := s.Args().Get("data")
	switch {
	case data.IsNull():
		return slices.Contains([]string{"write", "map-write", "kernel-write", "fill"}, s.Verb()) || s.Args().isExpression()
	case data.Keys != nil:
		return data.Has("random")
	}
	_, err := strconv.ParseFloat(data.Text, 64)
	return err != nil
}
