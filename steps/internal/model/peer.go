package model

import (
	"cmp"

	"github.com/clplan/clplan/steps/internal/command"
)

// readPeer is a check's read-back of what it compares with, if it has to make one.
func (m *Model) readPeer(c command.Command, peer *command.Peer) error {
	if peer == nil {
		return nil
	}
	return cmp.Or(m.awaitQueue(peer.At, peer.Queue), m.access(m.actor(c, nil), peer.At, false))
}
