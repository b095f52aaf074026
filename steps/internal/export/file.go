package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

// Finish returns the whole file.
func (p *Program) Finish() (string, error) {
	if err := p.cleanUp(); err != nil {
		return "", err
	}
	f := functions{threads: p.defineThreads(), main: p.mainFunction()}
	sizes := f.nameSizes()
	constants := p.declarations + p.tables.declaration()
	for i, table := range p.body.tables {
		constants += fmt.Sprintf("static const uint64_t by_loop_%d[] = {%s};\n", i, table)
	}
	constants += sizes
	helpers := helpersFor(constants+f.threads+f.main, append(p.constantHelpers(), writtenHelpers(p.features)...))
	variables := p.declareVariables(&f, helpers)
	return joined(folded(p.heading(helpers) + "\n" + variables + helpers + setOff(helpers, constants) + "\n" + f.threads + f.main)), nil
}

func (p *Program) mainFunction() string {
	var out strings.Builder
	out.WriteString("int main(int argc, char **argv) {\n" + p.opening() + lines(p.setup, "    "))
	if p.body.loops > 0 {
		out.WriteString("\n    for (loop = 0; loop < LOOPS; loop++) {\n")
		if p.Warmup > 0 && p.rows != nil {
			fmt.Fprintf(&out, "        timed = loop >= %d;\n", p.Warmup)
		}
		out.WriteString(p.body.lines("        ") + "    }\n\n")
	}
	const longestWithoutLabels = 40
	rest := rolled(p.pending)
	if p.hasLoops() {
		rest = withRepeatsRolled(rest)
	} else if len(rest) <= longestWithoutLabels {
		rest = slices.DeleteFunc(rest, func(s statement) bool { return s.role == plainLabel })
	}
	out.WriteString(lines(rest, "    "))
	if p.rows != nil {
		out.WriteString("    print_times();\n")
	}
	return out.String() + p.budgetChecks() + "    puts(\"PASS\");\n}\n"
}

var posixName = lazy.NewRegexp(`clock_gettime|pthread_create|<(regex|unistd)\.h>`)

func (p *Program) heading(helpers string) string {
	build := "cc repro.c -lOpenCL"
	if p.threadFunctions != nil {
		build = "cc repro.c -pthread -lOpenCL"
	}
	usage := build + " && ./a.out [device number]. It exits with 0 for a pass, 1 for a failure, 3 for a skip."
	var out strings.Builder
	for _, line := range append(slices.Clone(p.Heading), usage) {
		out.WriteString(remark(line) + "\n")
	}
	if posixName.MatchString(helpers) {
		out.WriteString("#define _POSIX_C_SOURCE 200809L\n")
	}
	fmt.Fprintf(&out, "#define CL_TARGET_OPENCL_VERSION %d\n", p.version)
	if p.version > 120 {
		out.WriteString("#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n")
	}
	out.WriteString("#include <CL/cl.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n")
	if strings.Contains(helpers, "clock_gettime") {
		out.WriteString("#include <time.h>\n")
	}
	return out.String() + p.threadsHeading()
}
