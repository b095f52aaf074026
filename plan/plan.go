// Package plan reads test plans and expands them into cases. It knows the
// language's values, params and matrix; what a step does is up to package steps.
package plan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plans"
)

// Limits on the size of a plan, and of a file that it names.
const (
	maxPlanBytes = 32 << 20
	maxFileBytes = 1 << 30
)

// Plan is a plan file, parsed but not yet expanded.
type Plan struct {
	file string
	text string
	root Value
}

// Load reads a plan. The file's name appears in errors, and other files are
// found relative to it. The error holds every mistake: see Mistakes.
//
// If the only mistakes lie inside steps, the plan is returned along with them,
// so that the remaining steps can be checked too.
func Load(file string, r io.Reader) (*Plan, error) {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxPlanBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(content) > maxPlanBytes {
		return nil, Pos{newSource(file, ""), 1, 1}.Errorf("a plan may be at most 32 MiB; move data out with {file: ...}")
	}
	p := &Plan{file: file, text: string(content)}
	p.root, err = parse(newSource(file, p.text))
	if p.root.kind != mapping {
		if err == nil {
			err = p.root.expected("a plan, with keys such as name, setup and steps")
		}
		return nil, err
	}
	if err := p.checkVersion(); err != nil {
		return nil, err
	}
	if err := errors.Join(err, p.root.compile("")); err != nil {
		return nil, errors.Join(err, checkStructure(p.root))
	}
	err = checkStructure(p.root)
	if fatal := p.checkTopLevel(); fatal != nil {
		return nil, errors.Join(err, fatal)
	}
	return p, err
}

func (p *Plan) checkVersion() error {
	if version := p.root.Field("version"); !version.IsNull() && (version.kind != integer || version.integer != 1) {
		return version.Errorf("this clplan reads version 1 of the language, not %s", version)
	}
	return nil
}

var identifier = lazy.NewRegexp(`^[A-Za-z_]\w*$`)

// checkTopLevel finds the mistakes that stop the plan from being expanded, since they would cause false ones later.
func (p *Plan) checkTopLevel() error {
	if err := errors.Join(planShape().unknownKeys(&p.root)...); err != nil {
		return err
	}
	var mistakes []error
	if setup, steps, teardown := p.Steps(); len(setup)+len(steps)+len(teardown) == 0 {
		mistakes = append(mistakes, p.root.Errorf("the plan has no steps"))
	}
	params := p.root.Field("params")
	matrix := p.root.Field("matrix")
	for _, key := range slices.Concat(params.keys, matrix.keys) {
		switch {
		case !identifier.MatchString(key.written):
			mistakes = append(mistakes, key.Errorf("$%s could not be written; use letters, digits and _ in a name", key.written))
		case slices.Contains(builtIn, key.written) || slices.Contains(ownFunctions, key.written):
			mistakes = append(mistakes, key.Errorf("%q is built in; choose another name", key.written))
		}
	}
	for _, axis := range matrix.keys {
		if params.keyIndex(axis.written) >= 0 {
			mistakes = append(mistakes, axis.Errorf("%q is both a param and an axis; keep one", axis.written))
		}
	}
	return errors.Join(mistakes...)
}

// File is the name that the plan was loaded under.
func (p *Plan) File() string { return p.file }

// Text is the plan's source, as UTF-8.
func (p *Plan) Text() string { return p.text }

// Description is the plan's description as written.
func (p *Plan) Description() string { return strings.TrimSpace(p.root.Field("description").written) }

// Names lists the params and the axes.
func (p *Plan) Names() []string {
	return slices.Concat(p.root.Field("params").keyNames(), p.root.Field("matrix").keyNames())
}

// Uses reports whether anything in the plan refers to name.
func (p *Plan) Uses(name string) bool { return p.root.Uses(name) }

// Steps returns the three lists of steps, not yet expanded.
func (p *Plan) Steps() (setup, steps, teardown []Value) {
	return p.root.Field("setup").Items(), p.root.Field("steps").Items(), p.root.Field("teardown").Items()
}

// ReadFile reads the file that name gives, relative to the plan. A name that starts with "bundled:" is one of clplan's own files.
func (p *Plan) ReadFile(name Value) ([]byte, error) {
	path, err := name.Text()
	if err != nil {
		return nil, err
	}
	if inside, isBundled := strings.CutPrefix(path, "bundled:"); isBundled {
		content, err := fs.ReadFile(plans.Files(), inside)
		if err != nil {
			return nil, name.Errorf("clplan has no bundled file %q", inside)
		}
		return content, nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(p.file), path)
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileBytes) {
		return nil, name.Errorf("%s is not an ordinary file of at most 1 GiB", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, name.Errorf("%v", err)
	}
	return content, nil
}
