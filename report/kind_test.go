package report

import "testing"

func TestToleratedStatusHidesNoOther(t *testing.T) {
	for first := range statusOfKind {
		for second := range statusOfKind {
			c := Case{Findings: []Finding{{Kind: first, Message: "first"}, {Kind: second, Message: "second"}}}
			for _, pair := range [][2]Status{{first.Status(), second.Status()}, {second.Status(), first.Status()}} {
				c.Judge(func(s Status) bool { return s == pair[0] })
				if c.Status != pair[1] || c.Tolerated != (pair[0] == pair[1]) {
					t.Errorf("%s, then %s, with %s tolerated: %s, tolerated %v", first, second, pair[0], c.Status, c.Tolerated)
				}
			}
		}
	}
}
