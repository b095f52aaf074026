package driver

import "github.com/clplan/clplan/steps/internal/call"

const invalidValue = -30

func (e *Engine) takeAddresses(a call.TakeAddresses) {
	addresses := make([]uint64, len(a.Addresses))
	for i, address := range a.Addresses {
		addresses[i] = uint64(e.resolve(address))
	}
	a.Table.SetAddresses(addresses)
}
