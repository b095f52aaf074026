package report

import "slices"

const balancedApartNote = "Separate trial runs balanced these cases, so they may not do the same work; --set gives them one value."

// balancedApart reports whether cases got their balance from different trial runs, as in merged shards.
func balancedApart(cases []Case) bool {
	return slices.ContainsFunc(cases, func(c Case) bool { return c.Balance != cases[0].Balance })
}
