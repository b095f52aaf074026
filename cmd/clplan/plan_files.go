package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// largestKeptKernel bounds the kernel files whose text goes into the results.
const largestKeptKernel = 16 << 10

var (
	kernelExtensions = []string{".cl", ".clh", ".clcpp", ".h", ".c", ".inc"}
	includedName     = lazy.NewRegexp(`#[ \t]*include[ \t]*\\?"([^"\\\n]+)`)
	mayNameFiles     = lazy.NewRegexp(`\b(file|il|binary|include)\b`)
)

// fileList gathers the files that plans need, so that a report can include them or say that it does not.
type fileList struct {
	files []report.File
	// seen has a plan's name and a file's.
	seen map[[2]string]bool
}

// filesOfJobs leaves out the bundled files, which everyone has.
func filesOfJobs(jobs []job) []report.File {
	list := fileList{seen: map[[2]string]bool{}}
	worthSearching := map[*plan.Plan]bool{}
	for _, j := range jobs {
		p := j.testCase.Plan()
		if _, known := worthSearching[p]; !known {
			worthSearching[p] = exists(p.File()) || p.File() == "stdin"
			worthSearching[p] = worthSearching[p] && mayNameFiles.MatchString(p.Text())
		}
		if worthSearching[p] {
			list.addCase(j.testCase)
		}
	}
	return list.files
}

func (l *fileList) addCase(c *plan.Case) {
	instance, err := c.Instantiate()
	if err != nil {
		return
	}
	values := slices.Concat(c.Plan().Steps())
	for _, param := range instance.Params {
		values = append(values, param.Value)
	}
	for _, axis := range c.Axes {
		values = append(values, axis.Value)
	}
	for _, name := range fileFields(values) {
		expanded, err := instance.Scope.Expand(name)
		if err == nil && !name.Uses("loop") && !name.Uses("i") {
			name = expanded
		}
		if !name.IsNull() && !strings.HasPrefix(name.String(), "bundled:") {
			l.add(c, name.String())
		}
	}
	l.addHeaders(c, ".", c.Plan().Text())
}

func (l *fileList) add(c *plan.Case, name string) {
	key := [2]string{c.PlanName(), name}
	if l.seen[key] {
		return
	}
	l.seen[key] = true
	file := report.File{Plan: c.PlanName(), Name: name}
	path := pathFromPlan(c, name)
	info, err := os.Stat(path)
	var text []byte
	if err == nil && info.Mode().IsRegular() {
		file.Size = info.Size()
		if slices.Contains(kernelExtensions, strings.ToLower(filepath.Ext(name))) {
			text, _ = os.ReadFile(path) // a file that cannot be read is only named
		}
	}
	if len(text) <= largestKeptKernel && utf8.Valid(text) {
		file.Text = string(text)
	}
	l.files = append(l.files, file)
	l.addHeaders(c, filepath.Dir(name), string(text))
}

// addHeaders adds what a text includes. A header that is not in the text's folder is listed by its name alone,
// unless the plan has it as a key of a build's headers.
func (l *fileList) addHeaders(c *plan.Case, folder, text string) {
	for _, match := range includedName.FindAllStringSubmatch(text, -1) {
		name := match[1]
		beside := filepath.Join(folder, name)
		if exists(pathFromPlan(c, beside)) {
			l.add(c, filepath.ToSlash(beside))
		} else if !strings.Contains(c.Plan().Text(), name+":") {
			l.add(c, name)
		}
	}
}

func pathFromPlan(c *plan.Case, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(c.Plan().File()), name)
}
