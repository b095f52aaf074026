package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// refuseOverwriting is an error if an --out file is the input at path.
func (o *output) refuseOverwriting(what, path string) error {
	for _, file := range o.files {
		if isSameFile(file.target, path) {
			return fmt.Errorf("--out %s would overwrite %s %s", file.name, what, path)
		}
	}
	return nil
}

// protectPlans covers a plan that stdin was redirected from too.
func (o *output) protectPlans(loaded []*plan.Plan, args []string, stdin io.Reader) error {
	for _, p := range loaded {
		if err := o.refuseOverwriting("the plan", p.File()); err != nil {
			return err
		}
	}
	redirected, isFile := stdin.(*os.File)
	if !isFile || !slices.Contains(args, "-") {
		return nil
	}
	info, err := redirected.Stat()
	if err != nil {
		return err
	}
	for _, file := range o.files {
		if isPathOf(file.target, info) {
			return fmt.Errorf("--out %s would overwrite the plan on stdin", file.name)
		}
	}
	return nil
}

// protectNamedFiles covers the kernels and the data that cases name with the key "file".
func (o *output) protectNamedFiles(jobs []job) error {
	if !slices.ContainsFunc(o.files, func(file outputFile) bool { return exists(file.target) }) {
		return nil
	}
	checked := map[string]bool{}
	for _, j := range jobs {
		for _, path := range filesNamedBy(j.testCase) {
			if checked[path] {
				continue
			}
			checked[path] = true
			if err := o.refuseOverwriting("the plan's input", path); err != nil {
				return err
			}
		}
	}
	return nil
}

// filesNamedBy leaves out a name that cannot be worked out before the case runs.
func filesNamedBy(c *plan.Case) []string {
	instance, err := c.Instantiate()
	if err != nil {
		return nil
	}
	values := slices.Concat(c.Plan().Steps())
	for _, param := range instance.Params {
		values = append(values, param.Value)
	}
	for _, axis := range c.Axes {
		values = append(values, axis.Value)
	}
	var paths []string
	for _, written := range fileFields(values) {
		name, err := instance.Scope.Expand(written)
		if err != nil {
			continue
		}
		path := name.String()
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(c.Plan().File()), path)
		}
		paths = append(paths, path)
	}
	return paths
}

// fileFields finds the values of the keys that name files, at any depth.
func fileFields(values []plan.Value) []plan.Value {
	var found []plan.Value
	for _, value := range values {
		if value.IsList() {
			found = append(found, fileFields(value.Items())...)
		}
		if !value.IsMapping() {
			continue
		}
		for key, field := range value.Fields() {
			if slices.Contains([]string{"file", "il", "binary"}, key.String()) {
				found = append(found, field)
			}
			found = append(found, fileFields([]plan.Value{field})...)
		}
	}
	return found
}

// protectResults lets JSON replace a file that was read, since it holds all of that file. Nothing else may replace an input.
func (o *output) protectResults(reader *resultsReader, results *report.Results) error {
	var refusals []error
	for _, file := range o.files {
		overwrites := func(path string) bool { return isSameFile(file.target, path) }
		if slices.ContainsFunc(reader.superseded, overwrites) || file.format != "json" && slices.ContainsFunc(reader.read, overwrites) {
			refusals = append(refusals, fmt.Errorf("--out %s would overwrite results that it would not hold; choose another name", file.name))
		}
	}
	for _, run := range append([]report.Results{*results}, results.Runs...) {
		for _, source := range run.Plans {
			refusals = append(refusals, o.refuseOverwriting("the plan", source.File))
		}
	}
	return cmp.Or(refusals...)
}
