package vary

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Tried counts the other values that were run.
func (e *Edge) Tried() int { return len(e.all()) - 1 }

func (e *Edge) all() []Result {
	all := slices.Concat(slices.Collect(maps.Values(e.numbers)), slices.Collect(maps.Values(e.words)))
	return slices.DeleteFunc(all, func(r Result) bool { return r == Untried })
}

// Results lists those that were seen.
func (e *Edge) Results() []Result { return slices.Compact(slices.Sorted(slices.Values(e.all()))) }

// With describes the values that have a result, or is empty.
func (e *Edge) With(result Result) string {
	if e.isNumber() {
		return e.numbersWith(result)
	}
	words := slices.DeleteFunc(slices.Sorted(maps.Keys(e.words)), func(word string) bool { return e.words[word] != result })
	const few = 3
	if e.field.Is(syntax.Format) && len(words) > few {
		if common := e.commonToFormats(result); common != "" {
			return fmt.Sprintf("all %d formats with %s", len(words), common)
		}
	}
	return strings.Join(words, ", ")
}

// numbersWith gives the ranges first, and then the numbers that lie between the strides.
func (e *Edge) numbersWith(result Result) string {
	var ranges, between []string
	tried := slices.DeleteFunc(e.inOrder(), func(n int64) bool { return e.numbers[n] == Untried })
	for start := 0; start < len(tried); {
		end := start + 1
		for end < len(tried) && e.numbers[tried[end]] == e.numbers[tried[start]] {
			end++
		}
		if e.numbers[tried[start]] == result {
			ranges = append(ranges, e.span(tried[start:end]))
		}
		start = end
	}
	for _, n := range slices.Sorted(maps.Keys(e.numbers)) {
		if n != e.inStep(n) && e.numbers[n] == result {
			between = append(between, fmt.Sprint(n))
		}
	}
	if len(ranges) > 0 && len(between) > 0 {
		return strings.Join(ranges, ", ") + "; " + strings.Join(between, ", ")
	}
	return strings.Join(append(ranges, between...), ", ")
}

func (e *Edge) span(numbers []int64) string {
	first := numbers[0]
	last := numbers[len(numbers)-1]
	switch {
	case len(numbers) == 1:
		return fmt.Sprint(first)
	case len(numbers) == 2 && (e.stride > 1 || last > first+1):
		return fmt.Sprintf("%d, %d", first, last)
	case e.stride > 1:
		return fmt.Sprintf("%d to %d in steps of %d", first, last, e.stride)
	}
	return fmt.Sprintf("%d to %d", first, last)
}

// commonToFormats names the one property that tells the formats with a result from all others, if there is one.
func (e *Edge) commonToFormats(result Result) string {
	properties := []struct {
		phrase string
		of     func(device.Format) string
	}{
		{"pixels of %s bytes", func(f device.Format) string { return fmt.Sprintf("%2d", f.PixelSize()) }}, // padded, to sort
		{"the channel order %s", func(f device.Format) string { return f.Order }},
		{"the channel type %s", func(f device.Format) string { return f.Type }},
	}
	for _, property := range properties {
		var theirs, others []string
		for word, other := range e.words {
			value := property.of(edit.FormatOf(edit.Text(word)))
			if other == result {
				theirs = append(theirs, value)
			} else if other != Untried {
				others = append(others, value)
			}
		}
		if !slices.ContainsFunc(theirs, func(value string) bool { return slices.Contains(others, value) }) {
			slices.Sort(theirs)
			return fmt.Sprintf(property.phrase, either(slices.Compact(theirs)))
		}
	}
	return ""
}

// either is as in "4, 8 or 16".
func either(values []string) string {
	words := strings.Fields(strings.Join(values, " "))
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
