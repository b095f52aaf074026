package generate

import (
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// LeastMemory is the smallest budget. Only plans with a large object come near it.
const LeastMemory = 32 << 20

func (g *Generator) budget() int64 { return max(g.Memory, LeastMemory) }

// Footprint is the bytes that a plan's objects take together, whether or not it touches them, and the host memory for its
// largest read or write. An object with a host pointer counts twice. Views count for nothing.
func Footprint(p edit.Plan) int64 {
	var objects, staging int64
	made := map[string]edit.Step{}
	for _, s := range p.All() {
		name := s.Made()
		switch {
		case s.Get(syntax.Expect).Has("error"): // its sizes may be beyond any device, and it is to be refused
		case s.Verb.Takes(syntax.StagingPitch):
			staging = max(staging, bytesMoved(s, made[s.Get(syntax.Reads).Text+s.Get(syntax.Writes).Text]))
		case name.Kind == "" || name.Kind == syntax.Mapping:
		case s.Has(syntax.Parent):
			made[name.Value.Text] = s
		case strings.Contains(strings.Join(s.Values(syntax.Flags), " "), "HOST_PTR"):
			made[name.Value.Text] = s
			objects += 2 * bytesMade(s)
		default:
			made[name.Value.Text] = s
			objects += bytesMade(s)
		}
	}
	return objects + staging
}

// product multiplies a number, or a list of them. It is 0 for null.
func product(numbers edit.Node) int64 {
	all := int64(min(len(numbers.Each()), 1))
	for _, number := range numbers.Each() {
		n, _ := number.Int() // an expression counts as 0
		all *= n
	}
	return all
}

// unitMade is the size of a new image's pixel, and 1 for any other object.
func unitMade(create edit.Step) int64 {
	order, channel, _ := strings.Cut(create.Get(syntax.Format).Text, "/")
	return max(device.Format{Order: order, Type: channel}.PixelSize(), 1)
}

func bytesMade(create edit.Step) int64 {
	return product(create.Get(syntax.Size)) + product(create.Get(syntax.Shape))*unitMade(create)
}

// bytesMoved is the size of a step's place in the object that create has made.
func bytesMoved(s, create edit.Step) int64 {
	if s.Has(syntax.Size) || s.Has(syntax.Region) {
		return product(s.Get(syntax.Size)) + product(s.Get(syntax.Region))*unitMade(create)
	}
	return bytesMade(create) - product(s.Get(syntax.Offset))
}

// IsDemanding reports whether a correct driver may well run out of memory in a plan. That goes for
// a long image too, since a driver may pad each of its rows and slices to many times their size.
func IsDemanding(p edit.Plan) bool {
	const longSide = 1024
	for _, s := range p.All() {
		for _, side := range s.Get(syntax.Shape).Each() {
			if product(side) >= longSide {
				return true
			}
		}
	}
	return Footprint(p) > LeastMemory/4
}
