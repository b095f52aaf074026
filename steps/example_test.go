package steps_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
)

// This runs a plan on the first device, in this process.
func Example() {
	p, err := plan.Load("round-trip.yaml", strings.NewReader(`
matrix: {size: [64, 4096]}
steps:
  - create-buffer: {name: buffer, size: $size}
  - write: {to: buffer}
  - read: {from: buffer}
`))
	if err != nil {
		log.Fatal(err)
	}
	devices, err := device.Discover()
	if err != nil {
		log.Fatal(err)
	}
	cases, err := steps.Cases(p, plan.Settings{}, devices[0])
	if err != nil {
		log.Fatal(err)
	}
	session := steps.NewSession(devices)
	for _, c := range cases {
		result := session.Run(c, devices[0])
		fmt.Println(result.ID, result.Status)
	}
	if err := session.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// round-trip/size=64 pass
	// round-trip/size=4096 pass
}
