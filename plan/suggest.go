package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns the message for a word that is not among the choices. It suggests
// the nearest choice, or lists them all if none is near.
func Unknown(what, word string, choices []string) string {
	const mostListed, longestWord = 40, 80
	complaint := fmt.Sprintf("unknown %s %.*q", what, longestWord, word)
	choices = slices.Sorted(slices.Values(choices))
	if best, found := nearest(word[:min(len(word), longestWord)], choices); found {
		return fmt.Sprintf("%s; did you mean %q?", complaint, best)
	}
	if len(choices) == 0 || len(choices) > mostListed {
		return complaint
	}
	return complaint + "; choose from " + strings.Join(choices, ", ")
}

func nearest(word string, choices []string) (string, bool) {
	word = strings.ToLower(word)
	best := ""
	least := max(2, len(word)/3) + 1
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(word, lower)
		if distance > 1 && sortedLetters(word) == sortedLetters(lower) {
			distance = 1 // letters in the wrong order are the most common typing mistake
		}
		if distance < least && distance < max(len(word), len(choice)) {
			best = choice
			least = distance
		}
	}
	return best, best != ""
}

func sortedLetters(word string) string { return string(slices.Sorted(slices.Values([]byte(word)))) }
