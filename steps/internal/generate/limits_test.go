package generate

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// largeGPU has the limits of an H100, and formats of each size of pixel.
func largeGPU(memory int64, only ...string) *Generator {
	g := nominal(only...)
	g.Device = device.Nominal()[0]
	g.Memory = memory
	for name, limit := range map[string]int64{
		"image2d_max_width": 32768, "image2d_max_height": 32768, "image_max_array_size": 2048, "image_max_buffer_size": 1 << 28,
		"image3d_max_width": 16384, "image3d_max_height": 16384, "image3d_max_depth": 16384, "local_mem_size": 48 << 10, "max_constant_buffer_size": 64 << 10,
	} {
		g.Device.Properties.Numbers[name] = limit
	}
	formats := []device.Format{plainKind.format, {Order: "R", Type: "UNSIGNED_INT8"}, {Order: "R", Type: "UNSIGNED_INT16"}, {Order: "RG", Type: "FLOAT"}, {Order: "RGBA", Type: "FLOAT"}}
	for t := range g.Readable {
		g.Readable[t] = formats
		g.Writable[t] = formats
	}
	return g
}

// inTurn is the first plans that have a turn at the limits.
func inTurn(g *Generator, turn, count int) (plans []edit.Plan) {
	for i := range count {
		plans = append(plans, unchecked(g, turn+i*limitsPeriod))
	}
	return plans
}

// unchecked is a plan before the checker has seen it, which is quick. Few steps are refused.
func unchecked(g *Generator, number int) edit.Plan { return g.attempt(g.random(number), number) }

func mustHave(t *testing.T, plans []edit.Plan, expressions ...string) {
	t.Helper()
	var all strings.Builder
	for _, p := range plans {
		all.WriteString(p.Text())
	}
	for _, expression := range expressions {
		if !regexp.MustCompile(expression).MatchString(all.String()) {
			t.Errorf("no plan has %s", expression)
		}
	}
}

func TestImagesReachEachLimit(t *testing.T) {
	mustHave(t, inTurn(largeGPU(0), longTurn, 400),
		`1d, size: \[32768\]`, `2d, size: \[32768, `, `2d, size: \[\d, 32768\]`, `1d-array, size: \[\d, 2048\]`, `2d-array, size: \[\d, \d, 2048\]`,
		`3d, size: \[16384, `, `3d, size: \[\d, 16384, `, `3d, size: \[\d, \d, 16384\]`, `size: \[1638[35], `, `1d-buffer, size: \[6553[4-8]\]`,
		`origin: \[1638[2-6]`, `offset: 3276[6-9]`, `size: 6553[4-8]\b`)
}

// One driver gets this wrong: more than 16384 pixels of 2 bytes, in a row that starts at no multiple of 4 in the buffer.
func TestWideOddRowsAreCopiedToBuffersOften(t *testing.T) {
	found := 0
	for _, p := range inTurn(largeGPU(0), longTurn, 1500) {
		made := map[string]edit.Step{}
		for _, s := range p.All() {
			made[s.Made().Value.Text] = s
			from := made[s.Get(syntax.Reads).Text]
			if s.Verb.Name != "copy" || from.Get(syntax.Format).Text != "R/UNSIGNED_INT16" || made[s.Get(syntax.Writes).Text].Made().Kind != syntax.Buffer {
				continue
			}
			region := s.Get(syntax.Region).Each()
			width, _ := region[0].Int()
			if from.Get(syntax.ImageType).Text == "2d" && width > 16384 && width%2 == 1 && region[1].Text != "1" {
				found++
			}
		}
	}
	if found < 10 {
		t.Errorf("only %d such copies", found)
	}
}

func TestWindowsLieAroundTheLargeEdges(t *testing.T) {
	const past2GiB, past4GiB = `21474(8[4-7])\d{3}\b`, `42949(6[89]|7[01])\d{3}\b`
	var wanted []string
	for _, verb := range strings.Fields("write read copy fill map-write map-read verify create-buffer") {
		wanted = append(wanted, verb+`: .*offset: 42949\d{5}`)
	}
	mustHave(t, inTurn(largeGPU(5<<30), windowsTurn, 400), append(wanted,
		`write: .*offset: `+past2GiB, `write: .*offset: `+past4GiB, `kernel-copy: .*offset: \d{10}`, `pitch: 2147\d{6}`,
		`timeout: 3m`, `fill: .*size: \d{10}`, `copy: .*size: \d{10}`, `create-svm: .*size: \d{10}`, `1d-buffer, size: \[268435456\]`)...)
}

func TestPlansKeepToTheBudget(t *testing.T) {
	for _, budget := range []int64{LeastMemory, 3 << 30} {
		var largest int64
		for i := range 30 {
			largest = max(largest, Footprint(largeGPU(budget).Plan(windowsTurn+i*limitsPeriod)))
		}
		if largest > budget || largest < budget/2 {
			t.Errorf("with a budget of %d, the largest plan takes %d", budget, largest)
		}
	}
}

func TestFootprintCountsObjectsAndTheLargestTransfer(t *testing.T) {
	p := edit.Plan{Language: language}
	sized := func(name string, size edit.Node) edit.Node {
		return edit.Map("name", edit.Text(name)).With("size", size)
	}
	p.Add(edit.Setup, edit.Map("create-buffer", sized("a", edit.Int(1000)).With("flags", edit.Texts("USE_HOST_PTR"))))
	p.Add(edit.Setup, edit.Map("create-buffer", sized("b", edit.Int(500)).With("of", edit.Text("a"))))
	p.Add(edit.Setup, edit.Map("create-image", sized("c", edit.Ints(3, 5)).With("format", edit.Text("RG/FLOAT"))))
	p.Add(edit.Setup, edit.Map("create-host", sized("d", edit.Int(7))))
	p.Add(edit.Looped, edit.Map("write", edit.Map("to", edit.Text("a")).With("offset", edit.Int(100))))
	p.Add(edit.Looped, edit.Map("read", edit.Map("from", edit.Text("c"))))
	if got := Footprint(p); got != 2*1000+3*5*8+7+900 || IsDemanding(p) {
		t.Errorf("the footprint is %d", got)
	}
}

// A refused step is wasted, and these plans are few.
func TestFewStepsAtTheLimitsAreRefused(t *testing.T) {
	g := largeGPU(5 << 30)
	for _, turn := range []int{longTurn, windowsTurn} {
		var made, kept int
		for i := range 50 {
			p := unchecked(g, turn+i*limitsPeriod)
			mended, _ := p.Mend(p)
			made += len(p.All())
			kept += len(mended.All())
		}
		if kept*100 < made*97 {
			t.Errorf("turn %d: only %d of %d steps were kept", turn, kept, made)
		}
	}
}

func TestOtherDevicesJoinInRuns(t *testing.T) {
	g := nominal()
	g.Others = []device.Info{g.Device, g.Device}
	for number, joins := range map[int]bool{50: false, 51: true, 100: true, 101: false, 251: true} {
		if text := g.Plan(number).Text(); strings.Contains(text, "devices: 3") != joins || strings.Contains(text, "device: 2") != joins {
			t.Errorf("plan %d is\n%s", number, text)
		}
	}
}

func TestRunsOfPlansShareFewCopyKernels(t *testing.T) {
	g := largeGPU(0)
	kernels := map[string]bool{}
	for number := 1; number <= 500; number++ {
		for _, s := range unchecked(g, number).All() {
			if s.Verb.Name == "kernel-copy" {
				kernels[fmt.Sprint(s.Values(syntax.Option))] = true
			}
		}
	}
	if len(kernels) != 3 {
		t.Errorf("500 plans have these kernels: %v", kernels)
	}
}

func TestANarrowSearchMeetsEveryCopyMethod(t *testing.T) {
	var plans []edit.Plan
	g := largeGPU(0, "kernel-copy", "create-buffer")
	for number := 1; number <= 10*len(copyMethods); number++ {
		plans = append(plans, unchecked(g, number))
	}
	for _, k := range copyMethods {
		mustHave(t, plans, fmt.Sprintf(`via: %s, type: \w+%s`, k.Via, strings.TrimSuffix(", memory: "+k.Memory, ", memory: global")))
	}
	mustHave(t, plans, `type: \w+3\b`, `offset: \d*[13579], .*via: vload`, `stride: 3`)
}

func TestSubDevicesComeInRuns(t *testing.T) {
	const partitionEqually = 0x1086
	g := nominal()
	if text := g.Plan(351).Text(); strings.Contains(text, "devices") {
		t.Errorf("a device that cannot be split has\n%s", text)
	}
	g.Device.Properties.Lists["partition_properties"] = []int64{partitionEqually}
	mustHave(t, []edit.Plan{g.Plan(351)}, "sub-devices: 2", "device: 1")
}
