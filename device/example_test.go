package device_test

import (
	"fmt"
	"log"

	"github.com/clplan/clplan/device"
)

// This fills a buffer on the default device, and looks at it through a mapping.
func Example() {
	all, err := device.Discover()
	check(err)
	chosen, err := device.Select(all, "")
	check(err)
	context, err := device.Open(chosen...)
	check(err)
	queue, err := context.CreateQueue(0, false, false)
	check(err)
	buffer, err := context.CreateBuffer(device.ReadWrite, 8, nil)
	check(err)

	whole := device.Box{Region: [3]int64{8, 1, 1}}
	filled, err := queue.Fill(buffer, whole, []byte{1, 2}, device.When{})
	check(err)
	mapping, mapped, err := queue.Map(buffer, whole, device.MapRead, device.When{Blocking: true})
	check(err)
	fmt.Printf("%d\n", mapping.Bytes(8))
	unmapped, err := queue.Unmap(buffer, mapping, device.When{})
	check(err)
	check(queue.Finish())

	for _, object := range []interface{ Release() error }{filled, mapped, unmapped, buffer, queue, context} {
		check(object.Release())
	}
	// Output: [1 2 1 2 1 2 1 2]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
