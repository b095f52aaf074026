package report

import "slices"

// mapSlice converts each item of a list.
func mapSlice[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// countFunc counts the items that match.
func countFunc[T any](list []T, matches func(T) bool) (n int) {
	for _, item := range list {
		if matches(item) {
			n++
		}
	}
	return n
}

// groupAdjacent cuts a list wherever the key changes.
func groupAdjacent[T any, K comparable](list []T, key func(*T) K) [][]T {
	var groups [][]T
	for start, i := 0, 1; i <= len(list); i++ {
		if i == len(list) || key(&list[i]) != key(&list[start]) {
			groups = append(groups, list[start:i])
			start = i
		}
	}
	return groups
}

// groupBy groups a list by key, in the order in which the keys first appear.
func groupBy[T any, K comparable](list []T, key func(*T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for i := range list {
		k := key(&list[i])
		if _, seen := places[k]; !seen {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], list[i])
	}
	return groups
}

// groupByWithoutCopying is gather, but its groups may be parts of the list, so they must not be changed.
func groupByWithoutCopying[T any, K comparable](list []T, key func(*T) K) [][]T {
	groups := groupAdjacent(list, key)
	seen := map[K]bool{}
	for _, group := range groups {
		if seen[key(&group[0])] {
			return groupBy(list, key)
		}
		seen[key(&group[0])] = true
	}
	return groups
}

// mostSevereFirst returns the most severe of the items that are wanted, at most so many, and how many were wanted.
func mostSevereFirst[T any](items []T, limit int, wanted func(T) bool, severity func(T) int) (kept []T, count int) {
	var places []int
	for i, item := range items {
		if wanted(item) {
			places = append(places, i)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return severity(items[b]) - severity(items[a]) })
	for _, at := range places[:min(len(places), limit)] {
		kept = append(kept, items[at])
	}
	return kept, len(places)
}

// appendNew adds an item unless the list has it.
func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
