package model

import (
	"math/rand/v2"

	"github.com/clplan/clplan/steps/internal/command"
)

// mappingIndex holds mappings of one allocation, and finds those near a place without looking at each.
type mappingIndex struct {
	// byBytes places each mapping by the bytes that it shows, and byObject by all of the mapped object.
	byBytes, byObject *interval
}

// add takes a mapping, with a number that is higher than that of any older one.
func (x *mappingIndex) add(mapping *command.Object, number int64) {
	_, span := mapping.Of.Stored()
	start, end := extentOf(mapping.Of.Object)
	x.byBytes = x.byBytes.with(span.Offset, span.End(), number, mapping)
	x.byObject = x.byObject.with(start, end, number, mapping)
}

func (x *mappingIndex) remove(mapping *command.Object, number int64) {
	_, span := mapping.Of.Stored()
	start, _ := extentOf(mapping.Of.Object)
	x.byBytes = x.byBytes.without(span.Offset, number)
	x.byObject = x.byObject.without(start, number)
}

func (x *mappingIndex) isEmpty() bool { return x.byBytes == nil }

// oldestAt is the oldest mapping that reaches between a place's first byte and its last, and matches. It may be nil.
func (x *mappingIndex) oldestAt(at command.Place, matches func(*command.Object) bool) *command.Object {
	if x.isEmpty() {
		return nil
	}
	_, span := at.Stored()
	return x.byBytes.oldest(span.Offset, span.End(), matches, noInterval).mapping
}

// oldestOf is the oldest mapping that matches, of an object that shares a byte with this one. It may be nil.
func (x *mappingIndex) oldestOf(object *command.Object, matches func(*command.Object) bool) *command.Object {
	if x.isEmpty() {
		return nil
	}
	start, end := extentOf(object)
	return x.byObject.oldest(start, end, matches, noInterval).mapping
}

// interval is a node of an interval tree. The tree is a treap: it is sorted by start and then
// by number, and random priorities keep it balanced. A nil one is an empty tree.
type interval struct {
	start, end, number int64
	mapping            *command.Object
	priority           uint64
	left, right        *interval
	// highestEnd and lowestNumber sum up this node and all below it.
	highestEnd, lowestNumber int64
}

// noInterval has no mapping, and is newer than every other interval.
var noInterval = &interval{number: 1<<63 - 1}

func (t *interval) with(start, end, number int64, mapping *command.Object) *interval {
	added := &interval{start: start, end: end, number: number, mapping: mapping, priority: rand.Uint64()}
	before, after := t.split(start, number)
	return join(join(before, added.withChildren(nil, nil)), after)
}

func (t *interval) without(start, number int64) *interval {
	before, rest := t.split(start, number)
	_, after := rest.split(start, number+1)
	return join(before, after)
}

func (t *interval) withChildren(left, right *interval) *interval {
	t.left = left
	t.right = right
	t.highestEnd = t.end
	t.lowestNumber = t.number
	for _, child := range [...]*interval{left, right} {
		if child != nil {
			t.highestEnd = max(t.highestEnd, child.highestEnd)
			t.lowestNumber = min(t.lowestNumber, child.lowestNumber)
		}
	}
	return t
}

// split parts the tree into the nodes that sort before a start and number, and the rest.
func (t *interval) split(start, number int64) (before, rest *interval) {
	if t == nil {
		return nil, nil
	}
	if t.start < start || t.start == start && t.number < number {
		before, rest = t.right.split(start, number)
		return t.withChildren(t.left, before), rest
	}
	before, rest = t.left.split(start, number)
	return before, t.withChildren(rest, t.right)
}

// join undoes split.
func join(before, after *interval) *interval {
	switch {
	case before == nil:
		return after
	case after == nil:
		return before
	case before.priority > after.priority:
		return before.withChildren(before.left, join(before.right, after))
	}
	return after.withChildren(join(before, after.left), after.right)
}

// oldest returns the oldest interval that overlaps start to end and matches, if that is older than best.
func (t *interval) oldest(start, end int64, matches func(*command.Object) bool, best *interval) *interval {
	if t == nil || t.highestEnd <= start || t.lowestNumber >= best.number {
		return best
	}
	best = t.left.oldest(start, end, matches, best)
	if t.start >= end {
		return best
	}
	if t.end > start && t.number < best.number && matches(t.mapping) {
		best = t
	}
	return t.right.oldest(start, end, matches, best)
}
