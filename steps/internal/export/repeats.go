package export

import "slices"

// withRepeatsRolled turns each long stretch of statements that repeat evenly into a loop, wherever it starts.
// Such stretches come after the plan's loops, when the commands that all of them left pending are checked at once.
func withRepeatsRolled(statements []statement) (out []statement) {
	for len(statements) > 0 {
		period, turns := longestRepeat(statements)
		if turns == 0 {
			out = append(out, statements[0])
			statements = statements[1:]
			continue
		}
		// The statements may hold loops of their own, whose counter must not hide this one's.
		out = append(out, loopOver("turn", statements[:period], statements[period:2*period], turns))
		statements = statements[period*turns:]
	}
	return out
}

// longestRepeat finds the repeat at the start that covers the most statements. turns is 0 if there is none worth a loop.
func longestRepeat(statements []statement) (period, turns int) {
	const longestPeriod, fewestTurns, fewestStatements = 1000, 4, 16
	covered := fewestStatements - 1
	for length := 1; length <= longestPeriod && length*fewestTurns <= len(statements); length++ {
		if period > 0 && length%period == 0 && length*fewestTurns <= covered {
			continue // the same repeat, in longer turns
		}
		if n := evenTurns(statements, length); n >= fewestTurns && n*length > covered {
			period = length
			turns = n
			covered = n * length
		}
	}
	return period, turns
}

// evenTurns counts how often the first so many statements come in a row, with numbers that advance evenly. There must be room for three turns.
func evenTurns(statements []statement, length int) (n int) {
	first := statements[:length]
	second := statements[length : 2*length]
	third := statements[2*length : 3*length]
	// Any two turns advance evenly, so most lengths fail in the third. Statement by statement, they fail soon.
	for i := range first {
		if !second[i].isAdvanced(1, first[i], second[i]) || !third[i].isAdvanced(2, first[i], second[i]) {
			return 0
		}
	}
	for turn := range slices.Chunk(statements, length) {
		if !isRound(n, turn, first, second) {
			break
		}
		n++
	}
	return n
}
