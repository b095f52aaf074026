package plan_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/clplan/clplan/plan"
)

// This expands a matrix into cases, and works out a param for each.
func Example() {
	p, err := plan.Load("sizes.yaml", strings.NewReader(`
matrix: {size: [1KiB, 4KiB]}
params: {half: "$(size / 2)"}
steps:
  - create-buffer: {name: buffer, size: $half}
`))
	if err != nil {
		log.Fatal(err)
	}
	cases, err := p.Cases(plan.Settings{}, plan.Facts{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range cases {
		instance, err := c.Instantiate()
		if err != nil {
			log.Fatal(err)
		}
		half := instance.Params[0]
		fmt.Println(c.ID, half.Name, half.Value)
	}
	// Output:
	// sizes/size=1024 half 512
	// sizes/size=4096 half 2048
}

func ExampleMistakes() {
	_, err := plan.Load("typo.yaml", strings.NewReader("lops: 3\nsteps: [finish: {}]\n"))
	for _, mistake := range plan.Mistakes(err) {
		fmt.Println(mistake)
	}
	// Output: typo.yaml:1:1: unknown key "lops"; did you mean "loops"?
}
