package call

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// ShowPeer has a peer's Bytes show a band that starts Offset bytes into it.
type ShowPeer struct {
	isAction
	Peer   *command.Peer
	At     Rows
	Offset int64
}

// compareWithPeer goes through both places band by band.
func (l *Lowerer) compareWithPeer(k *command.Check) {
	peer := k.Want.Peer
	// A stretch can be cut anywhere, so the other place decides.
	lead := peer.At
	if lead.IsStretch() {
		lead = k.At
	}
	for offset, part := range lead.Bands(command.BandSize) {
		if lead.Size() > command.BandSize {
			l.add(Band{})
		}
		theirs := l.bringToHost(band{part: peer.At.BandLike(lead, part, offset), offset: offset}, peer.Queue, peer.Poisons[1])
		ours := l.bringToHost(band{part: k.At.BandLike(lead, part, offset), offset: offset}, k.Queue, peer.Poisons[0])
		l.add(ShowPeer{Peer: peer, At: l.rows(theirs.host), Offset: offset})
		l.add(Compare{At: l.rows(ours.host), Want: &k.Want, Offset: offset})
		for _, b := range []band{ours, theirs} {
			if !b.part.Object.OnHost() {
				l.add(CheckGuards{Memory: l.objects[b.host.Object]})
				l.release(b.host.Object)
			}
		}
	}
}

// bringToHost gives a band its host memory. If it lies on the device, that is new memory, which it is read into.
func (l *Lowerer) bringToHost(b band, queue *command.Queue, poison shadow.Content) band {
	b.host = b.part
	if b.part.Object.OnHost() {
		return b
	}
	l.catchUp(queue)
	b.queue = l.queues[queue]
	b.host = command.Scratch(command.Host, b.part.Size()).Whole()
	l.allocate(b.host.Object)
	l.add(Poison{At: l.rows(b.host), Want: poison, Offset: b.offset})
	l.fetch(b)
	return b
}
