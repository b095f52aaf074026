package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/fuzz"
)

// requireEmptyOut finds out before the search that its result could not be saved.
func (f *reduceFlags) requireEmptyOut() error {
	if f.out == "" {
		return nil
	}
	entries, err := os.ReadDir(f.out)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(f.out, 0o777)
		if err == nil {
			err = os.Remove(f.out)
		}
	}
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	if len(entries) > 0 {
		return fmt.Errorf("--out: %s is not empty, and nothing in it is ever replaced", f.out)
	}
	return nil
}

// deliver saves a reduced plan in --out, or else prints it. It removes from the scratch folder what is not needed then.
func (f *reduceFlags) deliver(stdout io.Writer, r reducedJob) error {
	reduced, err := f.caseOf(r.Plan, r.job)
	if err != nil {
		return err
	}
	unbundled := r.Failure
	var files []fuzz.File
	unbundled.Plan, files, err = fuzz.Unbundle(reduced)
	if err == nil && f.out != "" {
		err = saveFolder(f.out, append(files, fuzz.File{Name: "plan.yaml", Source: commentedPlan(unbundled, r.job.batch.Device, r.notes...)}))
		if err == nil {
			f.status.say("clplan: wrote " + filepath.Join(f.out, "plan.yaml"))
			return os.RemoveAll(r.scratch)
		}
	}
	// If the folder could not be written, the plan is printed, so that the search is not lost.
	needed := slices.DeleteFunc(files, func(file fuzz.File) bool { return file.From == "" })
	if len(needed) > 0 {
		f.status.say(fmt.Sprintf("clplan: the plan needs %s, such as %s; --out DIR makes a folder that holds everything", count(len(needed), "file"), needed[0].From))
	}
	made, _ := os.ReadDir(r.scratch) // what cannot be removed does no harm
	for _, entry := range made {
		path := filepath.Join(r.scratch, entry.Name())
		if !slices.ContainsFunc(needed, func(file fuzz.File) bool { return file.From == path }) {
			_ = os.Remove(path)
		}
	}
	_ = os.Remove(r.scratch)
	_, printErr := io.WriteString(stdout, commentedPlan(r.Failure, r.job.batch.Device, r.notes...))
	return errors.Join(err, printErr)
}

// saveFolder replaces no file.
func saveFolder(folder string, files []fuzz.File) error {
	for _, file := range files {
		err := saveNew(filepath.Join(folder, filepath.FromSlash(file.Name)), file)
		if err != nil {
			return err
		}
	}
	return nil
}

func saveNew(path string, file fuzz.File) error {
	var content io.Reader = strings.NewReader(file.Source)
	if file.From != "" {
		original, err := os.Open(file.From)
		if err != nil {
			return err
		}
		defer func() { _ = original.Close() }()
		content = original
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}
