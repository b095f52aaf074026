package fuzz_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/fuzz"
)

// crashesOnFill stands in for a process with a faulty driver.
type crashesOnFill struct{}

func (crashesOnFill) Run(_ context.Context, text string, _ time.Duration) (report.Case, error) {
	if strings.Contains(text, "fill:") {
		return report.Case{Status: report.Crash}, nil
	}
	return report.Case{Status: report.Pass}, nil
}

func (crashesOnFill) Release(context.Context) report.Case { return report.Case{Status: report.Pass} }

func (crashesOnFill) Stop() {}

func ExampleReducer() {
	p, err := plan.Load("mine", strings.NewReader(`steps:
  - create-buffer: {name: a, size: 1MiB, data: pattern}
  - create-buffer: {name: b, size: 1MiB, data: pattern}
  - fill: {to: a, offset: 64}
  - copy: {from: a, to: b}
  - read: {from: b}
`))
	if err != nil {
		log.Fatal(err)
	}
	cases, err := steps.Cases(p, plan.Settings{}, device.Nominal()[0])
	if err != nil {
		log.Fatal(err)
	}
	reducer := fuzz.Reducer{
		Runner:  func(*plan.Case) fuzz.Runner { return crashesOnFill{} },
		Tries:   1,
		Limit:   time.Minute,
		Working: func(string) {},
	}
	reduction, err := reducer.Reduce(context.Background(), cases)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(reduction.Plan)
	// Output:
	// name: mine
	// steps:
	//   - create-buffer: {name: a, size: 1, data: {ramp: [1, 1]}}
	//   - fill: {to: a, data: 51}
}
