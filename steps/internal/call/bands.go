package call

import "github.com/clplan/clplan/steps/internal/command"

// band is part of a place on the device, with host memory of its size.
type band struct {
	queue      *Handle
	part, host command.Place
	// offset is where the part starts in the place's data.
	offset int64
}

// inBands goes through a place on the device, so that a large one needs little host memory.
func (l *Lowerer) inBands(queue *command.Queue, at command.Place, each func(band)) {
	l.catchUp(queue)
	memory := command.Scratch(command.Host, min(at.Size(), command.BandSize))
	l.allocate(memory)
	for offset, part := range at.Bands(command.BandSize) {
		if at.Size() > command.BandSize {
			l.add(Band{})
		}
		// A short band lies against the guard, like a full one.
		host := memory.Stretch(memory.Size()-part.Size(), part.Size())
		each(band{l.queues[queue], part, host, offset})
	}
	l.release(memory)
}

func (l *Lowerer) awaitTransfer(b band, from, to command.Place) {
	l.await(b.queue, l.transferCall(command.Transfer{From: from, To: to}))
}

// throughRelay reaches an object that the host may not touch, by way of a buffer that first gets the band's host memory.
// use is given that buffer in the shape of the band's part.
func (l *Lowerer) throughRelay(b band, use func(relay command.Place)) {
	buffer := command.Scratch(command.Buffer, b.part.Size())
	l.allocate(buffer)
	l.awaitTransfer(b, b.host, buffer.Whole())
	if b.part.Rect {
		use(b.part.Shaped(buffer, 0, [2]int64{}))
	} else {
		use(buffer.Whole())
	}
	l.release(buffer)
}

func (l *Lowerer) store(s command.Store) {
	if s.To.Object.OnHost() {
		l.add(Store{To: l.rows(s.To), Data: s.Data})
		return
	}
	l.inBands(s.Queue, s.To, func(b band) {
		l.add(Store{To: l.rows(b.host), Data: s.Data, Offset: b.offset, Staged: true})
		if command.HostMayWrite(b.part.Object.Flags) {
			l.awaitTransfer(b, b.host, b.part)
			return
		}
		l.throughRelay(b, func(relay command.Place) { l.awaitTransfer(b, relay, b.part) })
	})
}

func (l *Lowerer) check(k command.Check) {
	switch {
	case k.Want.Peer != nil:
		l.compareWithPeer(&k)
	case k.At.Object.OnHost():
		row := l.current.Row
		l.add(Compare{At: l.rows(k.At), Want: &k.Want, Timed: row.Call == command.HostRead && !row.Untimed})
	default:
		l.readBack(k.Queue, k.At, &k.Want)
	}
	l.add(Verdict{Want: &k.Want})
}

// fetch reads a band into its host memory.
func (l *Lowerer) fetch(b band) {
	if command.HostMayRead(b.part.Object.Flags) {
		l.awaitTransfer(b, b.part, b.host)
	} else {
		l.throughRelay(b, func(relay command.Place) {
			l.awaitTransfer(b, b.part, relay)
			l.awaitTransfer(b, relay.Object.Whole(), b.host)
		})
	}
}

func (l *Lowerer) readBack(queue *command.Queue, at command.Place, want *command.Expectation) {
	l.inBands(queue, at, func(b band) {
		host := l.rows(b.host)
		l.add(Poison{At: host, Want: want.ToPoison(), Offset: b.offset})
		l.fetch(b)
		l.add(Compare{At: host, Want: want, Offset: b.offset})
		l.add(CheckGuards{Memory: host.Memory})
	})
}

func (l *Lowerer) checkKernelResult(t *command.CheckKernelResult) {
	l.inBands(t.Queue, t.Result.Whole(), func(b band) {
		host := l.rows(b.host)
		l.add(Clear{Rows: host})
		l.awaitTransfer(b, b.part, b.host)
		l.add(CheckGuards{Memory: host.Memory})
		l.add(CheckKernelResult{Result: host, CheckKernelResult: t, ReadBack: l.laterReadBack(t)})
	})
}

// laterReadBack puts off lowering a read-back that only a failure needs. It returns nil if none can be made.
func (l *Lowerer) laterReadBack(t *command.CheckKernelResult) func() []Instruction {
	at := t.Want.Check.At
	// A relay buffer could not be released while a user event is unset.
	if !t.Unchanged || len(l.unset) > 0 && !command.HostMayRead(at.Object.Flags) {
		return nil
	}
	current := l.current
	object := l.objects[at.Object]
	queue := l.queues[t.Queue]
	return func() []Instruction {
		apart := NewLowerer(l.devices, nil)
		apart.current = current
		apart.objects[at.Object] = object
		apart.queues[t.Queue] = queue
		for i, used := range l.slots {
			apart.slots[i].next = used.next
		}
		apart.readBack(t.Queue, at, &t.Want)
		apart.freeAll(apart.spares.drain())
		return apart.list
	}
}
