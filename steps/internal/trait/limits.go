package trait

import (
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

const (
	onSubDevices     = "sub-devices"
	onSeveralDevices = "several devices"
)

// contextTraits are those of every step in a plan whose context has more than the one device.
func contextTraits(p edit.Plan) Set {
	switch required := p.Head.Get("requires"); {
	case required.Has("sub-devices"):
		return Set{onSubDevices}
	case required.Has("devices"):
		return Set{onSeveralDevices}
	}
	return nil
}

// limitTraits set apart what is made at the limits of a device, so that a fault there does not stand for all sizes.
func limitTraits(create edit.Step) Set {
	const longSide, largeSize = 2048, 1 << 31
	var own Set
	for _, side := range create.Get(syntax.Shape).Each() {
		if length, _ := side.Int(); length >= longSide {
			own = append(own, "long")
		}
	}
	if size, _ := create.Get(syntax.Size).Int(); size >= largeSize {
		own = append(own, "2 GiB or more")
	}
	if index, _ := create.Arg("device").Int(); index > 0 {
		own = append(own, "another device")
	}
	return own
}
