package generate

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var language = edit.NewLanguage(1)

func nominal(only ...string) *Generator {
	g := &Generator{Language: language, Seed: 1, Device: device.Nominal()[1], Verbs: only}
	g.Readable = map[device.ImageType][]device.Format{}
	g.Writable = map[device.ImageType][]device.Format{}
	g.Device.Properties.Numbers["image_pitch_alignment"] = 4
	g.Device.Properties.Numbers["image_base_address_alignment"] = 4
	g.Device.Properties.Numbers["address_bits"] = 64
	g.Device.Properties.Texts["il_version"] = "SPIR-V_1.0"
	g.Device.Properties.Texts["extensions"] = "cl_intel_unified_shared_memory"
	for _, kind := range []string{"host", "device", "single_device_shared"} {
		g.Device.Properties.Numbers[kind+"_mem_capabilities_intel"] = 1
	}
	formats := []device.Format{plainKind.format, {Order: "R", Type: "FLOAT"}, {Order: "RGx", Type: "UNORM_INT8"}, {Order: "RGB", Type: "UNORM_SHORT_565"}}
	for t := range device.ImageType(len(device.ImageTypeNames())) {
		g.Readable[t] = formats
		g.Writable[t] = formats[:3]
	}
	return g
}

func TestPlansCoverTheLanguage(t *testing.T) {
	var all strings.Builder
	g := nominal()
	for number := 1; number <= 600; number++ {
		all.WriteString(g.Plan(number).Text())
	}
	words := slices.Concat(device.ImageTypeNames(), slices.DeleteFunc(device.MemFlagNames(), func(name string) bool { return strings.HasSuffix(name, "AMD") }), []string{
		"RGx/UNORM_INT8", "write-invalidate", "sync: none", "sync: blocking", "wait-for: [gate", "out-of-order", "misalign", "touch", "of: ", "host: host",
		"from-pitch", "loops", "teardown", "to: view", "launches",
		"sync: enqueue", "pointers: ", "indirect: ", "kind: device", "CONTENT_UNDEFINED", "do:", "status: RUNNING", "status: -1", "EVENT_", "IMAGE_", "QUEUE_",
	})
	for _, word := range words {
		if !strings.Contains(all.String(), word) {
			t.Errorf("no plan has %q", word)
		}
	}
}

// A step that the model drops is wasted, and so is a check that went with it.
func TestFewStepsAreRefused(t *testing.T) {
	var made, kept int
	g := nominal()
	for number := 1; number <= 400; number++ {
		p := g.attempt(g.random(number), number)
		mended, _ := p.Mend(p)
		made += len(p.All())
		kept += len(mended.All())
	}
	if kept*100 < made*98 {
		t.Errorf("only %d of %d steps were kept", kept, made)
	}
}

func TestPlansEndByCheckingWhatTheyWrote(t *testing.T) {
	g := nominal()
	for number := 1; number <= 400; number++ {
		p := g.Plan(number)
		all := p.All()
		checked := map[int]bool{}
		for _, s := range all {
			for _, feeding := range p.Feeding(s.ID) {
				checked[feeding.ID] = checked[feeding.ID] || s.IsCheck()
			}
		}
		for _, s := range all {
			// In the teardown, a write lies behind a failed event.
			if s.Has(syntax.Writes) && !checked[s.ID] && s.Section != edit.Teardown {
				t.Errorf("nothing checks step %d of\n%s", s.ID, p.Text())
			}
		}
	}
}

func TestPlansFollowFromSeedAndNumber(t *testing.T) {
	text := func(seed uint64, number int) string {
		g := nominal()
		g.Seed = seed
		return edit.Plan{Steps: g.Plan(number).Steps}.Text()
	}
	if first := text(1, 7); first != text(1, 7) || first == text(2, 7) || first == text(1, 8) {
		t.Error("a plan must depend on its seed and its number, and on nothing else")
	}
}

func TestVerbsNarrowTheSearch(t *testing.T) {
	g := nominal("fill", "create-buffer")
	for number := 1; number <= 50; number++ {
		for _, s := range g.Plan(number).Steps {
			if !slices.Contains([]string{"fill", "create-buffer", "create-host", "create-queue", "verify", "wait"}, s.Verb.Name) {
				t.Fatalf("plan %d has %s", number, s.Verb.Name)
			}
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	g := nominal()
	for number := 1; b.Loop(); number++ {
		g.Plan(number)
	}
}
