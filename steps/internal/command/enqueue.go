package command

// Enqueue is an action that enqueues one op and flushes, and that says itself what it does. The model needs no case for it.
type Enqueue interface {
	Action
	Effects() Effects
}

// Effects is what an Enqueue does.
type Effects struct {
	Op *Op
	// IsBarrier makes everything after the op in its queue wait for it. Like a marker, it waits for everything before it.
	IsBarrier bool
	// Moves are places that keep their contents, but that nothing else may use meanwhile.
	Moves []Place
	// Discards are whole objects whose contents become undefined.
	Discards []Place
}

// Barrier enqueues a barrier.
type Barrier struct{ Op *Op }

// Effects implements Enqueue.
func (b Barrier) Effects() Effects { return Effects{Op: b.Op, IsBarrier: true} }

func (Barrier) action() {}

// Marker enqueues a marker.
type Marker struct{ Op *Op }

// Effects implements Enqueue.
func (m Marker) Effects() Effects { return Effects{Op: m.Op} }

func (Marker) action() {}
