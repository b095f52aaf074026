package model

import (
	"math/rand/v2"
	"testing"

	"github.com/clplan/clplan/steps/internal/command"
)

// The index must find a race exactly when going through every use does.
func TestUseIndexAgreesWithTheList(t *testing.T) {
	indexed := map[bool]int{}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := New()
		objects := []*command.Object{command.Scratch(command.Host, 1024)}
		if seed%3 != 0 {
			whole := command.Scratch(command.Buffer, 1024)
			objects = []*command.Object{whole, whole, whole}
			for _, offset := range []int64{0, 256, 512} {
				objects = append(objects, &command.Object{Kind: command.Buffer, Extent: [3]int64{384, 1, 1}, Parent: whole, Offset: offset})
			}
		}
		queues := []*command.Queue{{OutOfOrder: true}, {}, {OutOfOrder: true}}[:1+random.IntN(3)]
		own, step := &state{}, &command.Step{}
		var ops []*command.Op
		for range 300 {
			op := &command.Op{Queue: queues[random.IntN(len(queues))]}
			for len(ops) > 0 && random.IntN(2) == 0 {
				op.After = append(op.After, ops[max(len(ops)-1-random.IntN(4), 0)])
			}
			isBarrier := random.IntN(10) == 0
			who := actor{step: step, node: m.order.enqueue(step, op, isBarrier)}
			ops = append(ops, op)
			if isBarrier {
				continue
			}
			if random.IntN(40) == 0 {
				if err := m.order.await(m.order.ops[ops[random.IntN(len(ops))]]); err != nil {
					t.Fatal(err)
				}
				who.node = nil
			}
			at := objects[random.IntN(len(objects))].Stretch(16*random.Int64N(20), 16<<random.IntN(3))
			writes := random.IntN(3) == 0
			want := racesSlowly(own.uses, use{who, at, writes})
			hasIndex := m.order.indexOf(own) != nil
			err := m.touchState(own, who, at, writes)
			if want != (err != nil) {
				t.Fatalf("seed %d, op %d: a race is %t, but got %v", seed, len(ops), want, err)
			}
			if hasIndex {
				indexed[want]++
			}
			if want {
				m.order.indexes = nil // a case ends at its first race
			}
		}
	}
	if indexed[true] < 300 || indexed[false] < 300 {
		t.Errorf("the index saw only %d races and %d safe uses", indexed[true], indexed[false])
	}
}

// racesSlowly follows every edge of the graph, with no short cut.
func racesSlowly(uses []use, own use) bool {
	earlier := map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if n != nil && !earlier[n] {
			earlier[n] = true
			for _, other := range n.after {
				visit(other)
			}
		}
	}
	visit(own.node)
	for _, u := range uses {
		if !u.node.done && !earlier[u.node] && u.conflictsWith(own) {
			return true
		}
	}
	return false
}
