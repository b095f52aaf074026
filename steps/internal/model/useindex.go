package model

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// fewUses is how many uses of an allocation are quicker to go through than to index.
const fewUses = 16

// useIndex finds a race among an allocation's uses without looking at each of them.
// It is a cache of state.uses, and is built again when that list has changed without it.
type useIndex struct {
	// A read can race only with a write, so the two are kept apart.
	reads, writes stretches[*useGroup]
	groups        map[groupKey]*useGroup
	// count and last are the length and the end of the list that is indexed.
	count int
	last  use
	// rebuildAt is the count at which to drop the uses that are over.
	rebuildAt int
}

// groupKey tells apart the uses for which conflictsWith has different rules.
type groupKey struct {
	queue  *command.Queue
	object *command.Object
	writes bool
}

// useGroup is one queue's reads of one object, or its writes.
type useGroup struct {
	groupKey
	uses   stretches[use]
	newest *node
}

// indexOf returns nil where there are few uses.
func (o *order) indexOf(s *state) *useIndex {
	index := o.indexes[s]
	if index != nil && index.count == len(s.uses) && index.count < index.rebuildAt && index.last == s.uses[index.count-1] {
		return index
	}
	uses := s.pendingUses()
	if len(uses) <= fewUses {
		delete(o.indexes, s)
		return nil
	}
	index = &useIndex{groups: map[groupKey]*useGroup{}, rebuildAt: 2 * len(uses)}
	for _, u := range uses {
		index.add(u)
	}
	if o.indexes == nil {
		o.indexes = map[*state]*useIndex{}
	}
	o.indexes[s] = index
	return index
}

func (x *useIndex) add(u use) {
	x.count++
	x.last = u
	key := groupKey{u.node.queue, u.at.Object, u.writes}
	g := x.groups[key]
	if g == nil {
		g = &useGroup{groupKey: key, newest: u.node}
		x.groups[key] = g
		start, end := extentOf(key.object)
		if u.writes {
			x.writes.add(start, end, g)
		} else {
			x.reads.add(start, end, g)
		}
	}
	_, span := u.at.Stored()
	g.uses.add(span.Offset, span.End(), u)
	if u.node.number > g.newest.number {
		g.newest = u.node
	}
}

// extentOf is the stretch of its allocation that an object takes up, or that a mapping lies in.
func extentOf(object *command.Object) (start, end int64) {
	object = object.Whole().Underlying().Object
	_, start = object.Root()
	return start, start + object.Footprint()
}

// races reports whether a use conflicts with own, and may not be over when that starts.
func (x *useIndex) races(o *order, own use) bool {
	racesIn := func(groups *stretches[*useGroup]) bool {
		first, last := groups.near(extentOf(own.at.Object))
		return slices.ContainsFunc(groups.byStart[first:last], func(g *stretch[*useGroup]) bool { return g.item.races(o, own) })
	}
	return racesIn(&x.writes) || own.writes && racesIn(&x.reads)
}

func (g *useGroup) races(o *order, own use) bool {
	sameQueue := own.node != nil && own.node.queue == g.queue
	if !g.queue.OutOfOrder && (sameQueue || g.newest.done) {
		return false
	}
	// As in conflictsWith, bytes count on the host, and within one queue and object. Otherwise whole objects do.
	first := 0
	last := len(g.uses.byStart)
	if g.object.OnHost() || sameQueue && g.object == own.at.Object {
		_, span := own.at.Stored()
		first, last = g.uses.near(span.Offset, span.End())
	} else if !g.object.Aliases(own.at.Object) {
		return false
	}
	conflicts := 0
	// In a chain, the way from one use to the next is shorter than the way to own.
	var previous *node
	for i := last - 1; i >= first; i-- {
		u := g.uses.byStart[i].item
		if !u.node.done && !u.conflictsWith(own) {
			continue
		}
		if !o.before(u.node, previous) && !o.before(u.node, own.node) {
			return true
		}
		previous = u.node
		// A write that follows a use of the same place stands for it from now on.
		if u.node.done || sameQueue && own.writes && u.at == own.at {
			g.uses.byStart = slices.Delete(g.uses.byStart, i, i+1)
			continue
		}
		// With more than one conflict, it pays to ask about the whole group.
		conflicts++
		if conflicts == 2 && g.allBefore(o, own.node) {
			return false
		}
	}
	return false
}

// allBefore reports whether one op that follows all the uses is over when n starts.
func (g *useGroup) allBefore(o *order, n *node) bool {
	if g.newest.followsQueue {
		return o.before(g.newest, n)
	}
	l := o.queues[g.newest.queue]
	return l != nil && l.fence != nil && l.fence.number > g.newest.number && o.before(l.fence, n)
}
