package report

import (
	"fmt"
	"slices"
	"strings"
)

// File is one that a plan needs beside it.
type File struct {
	// Plan is the Name of the plan's Source. Name is the file's, as the plan gives it.
	Plan string `json:"plan"`
	Name string `json:"name"`
	// Size is in bytes. It is 0 if the file was not found, as with a name that changes while the plan runs.
	Size int64 `json:"size,omitempty"`
	// Text is kept only of a small file of OpenCL C.
	Text string `json:"text,omitempty"`
}

// filesOf lists the files of the plans, in the plans' order.
func (r *Results) filesOf(sources []Source) (files []File) {
	seen := map[File]bool{}
	for _, source := range sources {
		for _, run := range r.runs() {
			for _, file := range run.Files {
				if file.Plan == source.Name && !seen[file] {
					seen[file] = true
					files = append(files, file)
				}
			}
		}
	}
	return files
}

// attachFiles adds the files whose text is known and fits, and names the others.
func (p *ticketPage) attachFiles(files []File) {
	const mostNamed = 8
	var leftOut []string
	for _, file := range files {
		if file.Text != "" {
			p.folded(file.Name, file.Text)
		}
		if file.Text == "" || p.full {
			leftOut = append(leftOut, truncate(p.hide(file.Name), 40)+textIf(file.Size > 0, " ("+plural(int(file.Size), "byte")+")"))
		}
		p.full = false
	}
	if more := len(leftOut) - mostNamed; more > 0 {
		leftOut = append(slices.Clip(leftOut[:mostNamed]), fmt.Sprintf("and %d more", more))
	}
	p.full = leftOut != nil
	p.resume("Files that are needed but not included here, so attach them: " + strings.Join(leftOut, ", ") + ".")
}
