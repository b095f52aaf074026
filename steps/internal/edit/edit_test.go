package edit_test

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/plans"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var language = edit.NewLanguage(1)

func firstCase(t *testing.T, text string) *plan.Case {
	t.Helper()
	loaded, err := plan.Load("test", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	cases, err := steps.Cases(loaded, plan.Settings{}, device.Nominal()[1])
	if err != nil {
		t.Fatal(err)
	}
	return cases[0]
}

func flatten(t *testing.T, text string) edit.Plan {
	t.Helper()
	p, err := language.Flatten(firstCase(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The C program holds every call, and all the data.
func TestFlatteningChangesNoCall(t *testing.T) {
	const odd = `name: a $$ b
params: {none: null, text: "null", width: 3}
matrix: {axis: [{name: x/y, at: 4}]}
loops: 2
steps:
  - create-buffer: {name: $text, size: 1KiB, flags: $none, data: {hex: 0010}}
  - {write: &to {to: "null", offset: "$(axis.at + i + (none ?? 0))", size: "$(randint(1, width))"}, repeat: 2, label: "$$1: # x"}
  - {fill: {<<: *to, size: 1}, if: "$(loop == 1)"}
  - {read: {from: nothing}, if: false}
  - kernel: {source: "kernel void k() {}  // $x\n ", global: 1, writes: [], defines: {A: null}}
  - overlap: {device: [{read: {from: $text}, if: true}], host: [{flush: null}], serial: true}
`
	texts := []string{odd}
	for _, name := range []string{"imagecopy", "overlap", "flags/routes", "edges/order", "edges/backed", "errors/copies", "scenarios/11-struct-argument"} {
		text, err := fs.ReadFile(plans.Files(), name+".yaml")
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	wording := regexp.MustCompile(`(?m)//.*$|\{"\d+ [^"]*"|(?s:SKIP\(".*?;)|\s`) // steps that are left out take their numbers along
	program := func(text string) string {
		on := device.Nominal()[1]
		source, _, err := steps.NewSession([]device.Info{on}).Export(firstCase(t, text), on, "x")
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		return wording.ReplaceAllString(source, "")
	}
	for _, text := range texts {
		flat := flatten(t, text).Text()
		if program(flat) != program(text) {
			t.Errorf("this differs from its source:\n%s", flat)
		}
	}
}

func TestAValueHasOneSpelling(t *testing.T) {
	plain := flatten(t, `steps:
  - create-image: {name: i, size: [16, 3], format: RGBA/UNORM_INT8, flags: [READ_ONLY, ALLOC_HOST_PTR], data: pattern}
  - create-buffer: {name: b, size: 1024, data: {hex: 0010}}
  - {write: {to: b}, sync: none}
  - finish: default
`)
	odd := flatten(t, `steps:
  - create-image: {name: i, size: [0x10, 3.0], format: cl_rgba/unorm-int8, flags: "CL_MEM_READ_ONLY | alloc_host_ptr", data: PATTERN}
  - create-buffer: {name: b, size: 1KiB, data: {hex: 0010}, flags: null}
  - {sync: NONE, write: {to: b}, if: true}
  - finish: {name: default}
`)
	if odd.Text() != plain.Text() || !strings.Contains(plain.Text(), "hex: 0010") {
		t.Errorf("got\n%swant\n%s", odd.Text(), plain.Text())
	}
}

const nested = `steps:
  - create-buffer: {name: a, size: 64, data: pattern}
  - create-host: {name: h, size: 64, data: pattern}
  - overlap:
      device:
        - fill: {to: a}
        - read: {from: a}
      host:
        - write: {to: h}
  - verify: {object: a}
`

func TestStepsAreFoundByTheirLines(t *testing.T) {
	p := flatten(t, nested)
	var ids []int
	for line := range strings.Count(p.Text(), "\n") {
		ids = append(ids, p.StepAt(line+1))
	}
	if want := []int{0, 0, 1, 2, 3, 3, 4, 5, 5, 6, 7}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v, in\n%s", ids, want, p.Text())
	}
}

func TestMendDropsOnlyTheInnerStepsThatAreWrong(t *testing.T) {
	p := flatten(t, nested)
	before := p.Text()
	mended, valid := p.Drop(2).Mend(p)
	if left := edit.IDs(mended.All()); !valid || !slices.Equal(left, []int{1, 3, 4, 5, 7}) {
		t.Errorf("steps %v are left in\n%s", left, mended.Text())
	}
	if p.Text() != before {
		t.Errorf("the original has changed to\n%s", p.Text())
	}
}

const claims = `steps:
  - create-buffer: {name: whole, size: 256, data: 0}
  - create-buffer: {name: other, size: 256, data: 1}
  - create-buffer: {name: part, of: whole}
  - copy: {from: other, to: part}
  - kernel: {source: "kernel void k(global int *p) { p[63]++; }", args: [whole], global: 1}
  - create-buffer: {name: idle, size: 1}
  - read: {from: whole, size: 8, want: 1}
`

func TestFeedingFollowsCopiesAndViews(t *testing.T) {
	if got := edit.IDs(flatten(t, claims).Feeding(7)); !slices.Equal(got, []int{1, 2, 3, 4, 5}) {
		t.Errorf("got %v, want all but the idle buffer", got)
	}
}

func TestMendDropsAClaimWithWhatItDependsOn(t *testing.T) {
	p := flatten(t, claims)
	for dropped, left := range map[int]int{4: 4, 5: 5, 6: 6, 7: 6} {
		mended, valid := p.Drop(dropped).Mend(p)
		if !valid || len(mended.Steps) != left {
			t.Errorf("without step %d, want %d steps in\n%s", dropped, left, mended.Text())
		}
	}
	mended, _ := p.Replace(1, p.Steps[0].With(syntax.Size, edit.Int(8))).Mend(p)
	if strings.Contains(mended.Text(), "kernel") {
		t.Errorf("the kernel would go out of bounds:\n%s", mended.Text())
	}
}

func TestAClaimDependsOnTheRepeatsAroundItsSteps(t *testing.T) {
	p := flatten(t, `steps:
  - create-buffer: {name: b, size: 4, data: 0}
  - repeat: 3
    overlap: {device: [{kernel: {source: "kernel void k(global int *p) { p[0]++; }", args: [b], global: 1}}]}
  - read: {from: b, want: {value: 3, type: int}}
`)
	mended, _ := p.Replace(2, p.Steps[1].Without(syntax.Count)).Mend(p)
	if strings.Contains(mended.Text(), "want") {
		t.Errorf("the want would be wrong on any driver:\n%s", mended.Text())
	}
}

func TestABudgetDependsOnTheStepsInsideIt(t *testing.T) {
	p := flatten(t, `steps:
  - create-buffer: {name: b, size: 64}
  - overlap: {device: [{fill: {to: b}}, {write: {to: b}}]}
    expect: {max-time: 1ms}
`)
	mended, _ := p.Drop(4).Mend(p)
	if strings.Contains(mended.Text(), "max-time") {
		t.Errorf("the budget was set for other steps:\n%s", mended.Text())
	}
}
