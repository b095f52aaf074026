package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/plans"
	"github.com/clplan/clplan/steps"
)

// planFile is a plan that can be opened.
type planFile struct {
	name string
	open func() (io.ReadCloser, error)
}

func bundledNames() []string {
	names, _ := planPaths(plans.Files()) // embedded files cannot fail
	for i, path := range names {
		names[i] = strings.TrimSuffix(path, ".yaml")
	}
	slices.Sort(names)
	return names
}

func planPaths(folder fs.FS) (paths []string, err error) {
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(path))
		switch {
		case err != nil:
			return err
		case path != "." && entry.Name()[0] == '.' && entry.IsDir():
			return fs.SkipDir
		case entry.Name()[0] != '.' && !entry.IsDir() && (extension == ".yaml" || extension == ".yml"):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

func bundledFile(name string) planFile {
	return planFile{"bundled/" + name + ".yaml", func() (io.ReadCloser, error) { return plans.Files().Open(name + ".yaml") }}
}

// allPlans stands for every bundled plan.
const allPlans = "all"

// bundledUnder is the bundled plan of that name, or those in the folder.
func bundledUnder(arg string) (files []planFile) {
	for _, name := range bundledNames() {
		if arg == allPlans || name == arg || strings.HasPrefix(name, strings.TrimSuffix(arg, "/")+"/") {
			files = append(files, bundledFile(name))
		}
	}
	return files
}

func diskFile(path string) planFile {
	return planFile{path, func() (io.ReadCloser, error) { return os.Open(path) }}
}

// findPlans takes an argument as - for stdin, a file, a folder, the name of a bundled plan or folder, or else a case's id.
func findPlans(arg string, stdin io.Reader) ([]planFile, error) {
	if arg == "-" {
		return []planFile{{"stdin", func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil }}}, nil
	}
	info, err := os.Stat(arg)
	if err != nil {
		if bundled := bundledUnder(arg); bundled != nil {
			return bundled, nil
		}
		if fileOfID, isID := planOfID(arg); isID {
			return []planFile{fileOfID}, nil
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		stem := strings.TrimSuffix(filepath.Base(arg), filepath.Ext(arg))
		for _, name := range bundledNames() {
			const hint = "there is no file %s; the bundled plan is called just %s"
			if path.Base(name) == stem {
				return nil, fmt.Errorf(hint, arg, name)
			}
			if path.Dir(name) == stem && stem != "." {
				return nil, fmt.Errorf(hint, arg, stem)
			}
		}
		return nil, fmt.Errorf("there is no file %s, and it is an %s", arg, plan.Unknown("plan name", stem, bundledNames()))
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []planFile{diskFile(arg)}, nil
	}
	paths, err := planPaths(os.DirFS(arg))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("the folder %s holds no .yaml files", arg)
	}
	var files []planFile
	for _, path := range paths {
		files = append(files, diskFile(filepath.Join(arg, path)))
	}
	return files, err
}

// load reads a plan. With mistakes in its structure, it looks for those in its steps too.
func (f planFile) load() (*plan.Plan, error) {
	reader, err := f.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	p, err := plan.Load(f.name, reader)
	if err != nil && p != nil {
		_, inSteps := steps.Check(p, plan.Settings{})
		return nil, errors.Join(err, inSteps)
	}
	return p, err
}

// loadPlans returns the plans that load, and the problems of those that do not.
func loadPlans(args []string, stdin io.Reader) (loaded []*plan.Plan, failures problems) {
	for _, arg := range args {
		files, err := findPlans(arg, stdin)
		if err != nil {
			failures = append(failures, err)
		}
		for _, file := range files {
			if p, err := file.load(); err != nil {
				failures = append(failures, err)
			} else {
				loaded = append(loaded, p)
			}
		}
	}
	return loaded, failures
}
