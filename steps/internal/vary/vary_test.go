package vary

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var formats = Formats{device.Image2D: {
	{Order: "R", Type: "UNSIGNED_INT8"}, {Order: "R", Type: "UNSIGNED_INT16"}, {Order: "RG", Type: "UNSIGNED_INT8"}, {Order: "R", Type: "FLOAT"},
	{Order: "RGBA", Type: "UNSIGNED_INT8"}, {Order: "RGBA", Type: "FLOAT"},
}}

func flattened(t *testing.T, text string) edit.Plan {
	t.Helper()
	loaded, err := plan.Load("test", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	cases, err := loaded.Cases(plan.Settings{}, plan.Facts{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := edit.NewLanguage(1).Flatten(cases[0])
	if err != nil {
		t.Fatal(err)
	}
	return WithPatterns(p)
}

func TestEdges(t *testing.T) {
	p := flattened(t, `steps:
  - create-image: {name: image, size: [20001, 2], format: R/UNSIGNED_INT16, data: 1}
  - create-buffer: {name: buffer, size: 80004, flags: READ_ONLY}
  - copy: {from: image, to: buffer}
  - verify: {object: buffer}
`)
	driver := func(p edit.Plan) Result {
		width, _ := p.Steps[0].Get(syntax.Shape).Items[0].Int()
		offset, _ := p.Steps[2].Arg("to-offset").Int()
		switch {
		case width > 32768:
			return Untried
		case slices.Contains(p.Steps[1].Values(syntax.Flags), "USE_HOST_PTR"):
			return "crash"
		case width > 16392 && width%2 == 1 && offset < 1000 && edit.FormatOf(p.Steps[0].Get(syntax.Format)).PixelSize() == 2:
			return Fails
		}
		return Passes
	}
	got := map[string]string{}
	for _, v := range Values(p, formats) {
		if slices.Contains([]string{"size[0]", "format", "to-offset"}, v.Name()) || v.Now() == "READ_ONLY" {
			e := FindEdge(p, v, driver)
			got[v.Name()] = e.With(Fails) + " / " + e.With(Passes) + " / " + e.With("crash")
		}
	}
	for name, want := range map[string]string{
		"size[0]":   "16393 to 32767 in steps of 2 / 1 to 16391 in steps of 2; 20000, 20002 / ",
		"format":    "R/UNSIGNED_INT16, RG/UNSIGNED_INT8 / all 4 formats with pixels of 1, 4 or 16 bytes / ",
		"to-offset": "0 to 999 / 1000 to 65537 / ",
		"flags":     " /  / READ_ONLY|USE_HOST_PTR",
	} {
		if !strings.HasSuffix(got[name], want) {
			t.Errorf("%s: got %q, want %q", name, got[name], want)
		}
	}
}

// The driver drops every write, wherever it goes.
func TestAnEdgeIsNotWhereThePlanStopsLooking(t *testing.T) {
	p := flattened(t, `steps:
  - create-buffer: {name: buffer, size: 256, data: 0}
  - write: {to: buffer, size: 16, data: 1}
  - verify: {object: buffer, size: 16}
`)
	driver := func(p edit.Plan) Result {
		offset, _ := p.Steps[1].Arg("offset").Int()
		seesWrite := func(check edit.Step) bool { return offset < 16 || !check.Has(syntax.Size) }
		if slices.ContainsFunc(p.Steps[2:], seesWrite) {
			return Fails
		}
		return Passes
	}
	values := Values(p, formats)
	offset := values[slices.IndexFunc(values, func(v Value) bool { return v.Step() == p.Steps[1].ID && v.Name() == "offset" })]
	if e := FindEdge(p, offset, driver); e.With(Passes) != "" || e.With(Fails) != "0 to 65537" {
		t.Errorf("fails with %q, and passes with %q", e.With(Fails), e.With(Passes))
	}
}

// The kernel would run past a smaller buffer, and the want holds only for this data.
func TestVariantsKeepWhatRestsOnTheAuthorsWord(t *testing.T) {
	original := flattened(t, `steps:
  - create-buffer: {name: own, size: 64, data: 1}
  - create-buffer: {name: free, size: 64, data: 2}
  - create-image: {name: image, size: [4, 4], format: RGBA/UNSIGNED_INT8}
  - copy: {from: free, to: image}
  - kernel: {source: "kernel void k(global uchar *p) { p[get_global_id(0)]++; }", args: [own], global: 64}
  - read: {from: own, want: 2}
`)
	texts := map[string]bool{}
	seen := map[string]bool{}
	for seed := range uint64(150) {
		p := Variant(original, formats, rand.New(rand.NewPCG(1, seed)))
		text := p.Text()
		texts[text] = true
		if err := p.Language.Check(text); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		own, _ := p.Maker("own")
		isAsItWas := own.Get(syntax.Size).Text == "64" && own.Get(syntax.Data).Text == "1" && !strings.Contains(own.Get(syntax.Flags).Text, "ONLY")
		launches := strings.Count(text, "kernel void")
		if launches > 0 && !isAsItWas || strings.Contains(text, "want") && launches != 1 {
			t.Fatalf("a kernel or a want may be wrong in\n%s", text)
		}
		seen["flags under a kernel"] = seen["flags under a kernel"] || launches > 0 && own.Has(syntax.Flags)
		seen["format"] = seen["format"] || strings.Contains(text, "R/")
		seen["size"] = seen["size"] || !strings.Contains(text, "[4, 4]")
		seen["order"] = seen["order"] || p.Steps[0].ID != original.Steps[0].ID
	}
	for kind, wasSeen := range seen {
		if !wasSeen {
			t.Errorf("no variant has another %s", kind)
		}
	}
	if len(texts) < 120 {
		t.Errorf("only %d of 150 variants differ", len(texts))
	}
}

func TestTheNumbersOfAKernelsCopyHaveEdges(t *testing.T) {
	p := flattened(t, `steps:
  - create-buffer: {name: a, size: 4096, data: 1}
  - create-buffer: {name: b, size: 4096, data: 2}
  - kernel-copy: {from: a, to: b, via: strided, count: 40, stride: 3, local: 8}
  - kernel-write: {to: a, passes: 2}
`)
	driver := func(p edit.Plan) Result {
		count, _ := p.Steps[2].Arg("count").Int()
		if count > 33 && count < 5000 {
			return Fails
		}
		return Passes
	}
	got := map[string]string{}
	for _, v := range Values(p, formats) {
		if slices.Contains([]string{"count", "stride", "local", "passes"}, v.Name()) {
			got[v.Name()] = FindEdge(p, v, driver).With(Fails)
		}
	}
	if got["count"] != "34 to 4999" || got["stride"] == "" || got["local"] == "" || len(got) != 3 {
		t.Errorf("it fails with %q", got)
	}
}
