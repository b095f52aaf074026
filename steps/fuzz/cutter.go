package fuzz

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/internal/cut"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Cutter takes the failing step out of a case with kernels of its own, which a [Reducer] must leave as they are.
// What came before that step is replaced by the contents that its objects had.
type Cutter struct {
	Case   *plan.Case
	Device device.Info
	Seed   uint64
	// Finding is how the case failed, and Reference what it was run against, or nil.
	Finding   report.Finding
	Reference *steps.Reference
	// Folder gets the data files. Its path must be absolute.
	Folder string
	// Run runs a plan's text on the device. RunAgainst, which is needed with a Reference, runs it against that
	// device, and returns the new reference too.
	Run        func(text string) report.Case
	RunAgainst func(text string) (report.Case, *steps.Reference)
}

// Cut returns the text of a plan that fails in the same way with no reference, or else "".
// executions counts the steps of the case, with its loops and repeats.
func (c *Cutter) Cut(ctx context.Context) (text string, executions int, err error) {
	cutter := cut.Cutter{
		Case: c.Case, Device: c.Device, Seed: c.Seed, Finding: c.Finding, Reference: c.Reference,
		Folder: c.Folder, Run: c.Run, RunAgainst: c.RunAgainst,
	}
	p, executions, err := cutter.Cut(ctx)
	if p.Steps == nil || err != nil {
		return "", executions, err
	}
	return p.Text(), executions, nil
}

// HasOwnKernel reports whether a case launches a kernel of its plan's own.
func HasOwnKernel(c *plan.Case, on device.Info) bool { return cut.HasOwnKernel(c, on) }

// File is one that a plan needs beside it.
type File struct {
	// Name is its path from the plan's folder, with slashes.
	Name string
	// It is a copy of the file From, or else holds Source.
	From, Source string
}

// Unbundle writes a reduced case as a plan for a folder of its own, with its sources in kernels/ and its other files in data/.
func Unbundle(c *plan.Case) (text string, files []File, err error) {
	p, err := edit.NewLanguage(0).Flatten(c)
	if err != nil {
		return "", nil, err
	}
	// add gives equal files one name, and others each their own.
	add := func(folder, stem, extension string, f File) edit.Node {
		at := slices.IndexFunc(files, func(other File) bool { return other.From == f.From && other.Source == f.Source })
		if at >= 0 {
			return edit.Text(files[at].Name)
		}
		stem = path.Join(folder, cmp.Or(notInName.ReplaceAllString(stem, "_"), folder))
		f.Name = stem + extension
		for n := 2; slices.ContainsFunc(files, func(other File) bool { return strings.EqualFold(other.Name, f.Name) }); n++ {
			f.Name = stem + "-" + strconv.Itoa(n) + extension
		}
		files = append(files, f)
		return edit.Text(f.Name)
	}
	p = p.Edit(func(s edit.Step) edit.Step {
		if source := s.Arg("source"); !source.IsNull() {
			s = s.WithArg("source", edit.Node{}).With(syntax.SourceFile, add("kernels", s.Arg("name").Text, ".cl", File{Source: source.Text}))
		}
		return s.ChangeValues(syntax.File, func(file edit.Node) edit.Node {
			from := strings.ReplaceAll(file.Text, "$$", "$")
			if !exists(from) {
				return file // an expression, which may name many files
			}
			extension := "." + notInName.ReplaceAllString(cmp.Or(strings.TrimPrefix(filepath.Ext(from), "."), "bin"), "_")
			return add("data", append(s.Values(syntax.Makes, syntax.Writes, syntax.Reads), "")[0], extension, File{From: from})
		})
	})
	return p.Text(), files, nil
}

var notInName = lazy.NewRegexp(`[^\w-]`)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
