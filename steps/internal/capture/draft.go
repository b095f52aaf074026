package capture

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A draft is the plan of one process, while it is checked and mended.
type draft struct {
	*converter
	// path is where the plan goes, and heading says what was recorded.
	path, heading string
	// name is the id of the plan's case, so no two processes share one.
	name string
	// zeros is off at first, so that the checker finds the reads of bytes that nothing wrote.
	zeros bool
	text  string
	body  *body
	// placed has the files that are in the plan's folder, by their paths from there.
	placed map[string]bool
}

// render makes the text, and puts the files that it names in place.
func (d *draft) render() error {
	l := d.layOut(d.zeros)
	settings := "name: " + nameText(d.name) + "\nrecorded: true\n"
	if d.deviceCount > 1 {
		settings += fmt.Sprintf("requires: {devices: %d}\n", d.deviceCount)
	}
	settings += "steps:\n"
	// The notes name lines, so the steps come first.
	d.body = fold(l.lines, 1+strings.Count(d.comments()+settings, "\n"))
	d.text = d.comments() + settings + d.body.text.String()
	d.body.text.Reset()

	folder := filepath.Dir(d.path)
	for path := range d.placed {
		if l.used[path] == "" {
			d.files.fail(os.Remove(filepath.Join(folder, path)))
			delete(d.placed, path)
		}
	}
	for path, content := range l.used {
		if !d.placed[path] {
			d.files.place(content, filepath.Join(folder, path))
			d.placed[path] = true
		}
	}
	return d.files.err
}

func (d *draft) comments() string {
	lines := []string{
		d.heading,
		fmt.Sprintf("It ran on %s (%s, driver %s), and each want is what it got there.", d.device.Name, d.device.Platform, d.device.Driver),
		"A program may choose its kernels, options and work-group sizes by device, and floats may round otherwise,",
		"so a failure on another device need not be the driver's fault.",
	}
	for _, n := range d.notes.list {
		lines = append(lines, "Note: "+n.String())
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("# " + oneLine(line) + "\n")
	}
	return text.String()
}

// save replaces the plan's file in one step.
func (d *draft) save() error {
	partial := filepath.Join(d.files.folder, "plan.partial")
	err := cmp.Or(d.render(), os.MkdirAll(filepath.Dir(d.path), 0o777), os.WriteFile(partial, []byte(d.text), 0o666))
	if err != nil {
		return err
	}
	return os.Rename(partial, d.path)
}

func (d *draft) stepsOnLine(number int) []*step {
	at := number - d.body.firstLine
	if at < 0 || at >= len(d.body.byLine) {
		return nil
	}
	return d.body.byLine[at]
}

// checks counts the steps that compare data.
func (d *draft) checks() int {
	count := 0
	for _, s := range d.steps {
		if s.checks && s.content != "" && s.line != 0 && s.leftOut == "" {
			count++
		}
	}
	return count
}
