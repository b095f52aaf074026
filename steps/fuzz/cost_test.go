package fuzz_test

import (
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/fuzz"
)

// What fuzz spends on a plan before a worker gets it: generating, checking, mending and printing.
func BenchmarkPlan(b *testing.B) {
	formats := map[device.ImageType][]device.Format{}
	for t := range device.ImageType(len(device.ImageTypeNames())) {
		formats[t] = []device.Format{{Order: "RGBA", Type: "UNSIGNED_INT8"}, {Order: "R", Type: "FLOAT"}}
	}
	c := fuzz.Campaign{Seed: 1, Device: device.Nominal()[1], Readable: formats, Writable: formats}
	c.Device.Properties.Bools["compiler_available"] = false
	b.ReportAllocs()
	for number := 1; b.Loop(); number++ {
		if _, err := c.Plan(number); err != nil {
			b.Fatal(err)
		}
	}
}
