package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// row is a line of the program's timings.
type row struct {
	place, label    string
	call            string
	bytes, launches int64
}

// mayTime reports whether the current step is in a timed loop, or has a budget.
func (p *Program) mayTime() bool {
	step := p.current.Command.Step
	return p.hasLoops() && step.Section == "steps" || step.Budget != command.Budget{}
}

// row is the index of the current command's row, if it is timed.
func (p *Program) row() (index code, isTimed bool) {
	c := p.current.Command
	step := c.Step
	budgeted := step.Budget != command.Budget{}
	if c.Row.Call == "" || c.Row.Untimed || !p.mayTime() {
		return code{}, false
	}
	p.features["WITH_TIMING"] = ""
	r := row{step.Pos.String(), fmt.Sprintf("%d %s", step.Number, step.Label), c.Row.Call, c.Row.Bytes, 1}
	// The program's own work on data is slower than clplan's, and it cannot tell whether a map moved anything.
	if c.Row.NoRate != "" || c.Interval.NoRate != "" || c.Row.MayNotMove || !strings.HasPrefix(c.Row.Call, "cl") {
		r.bytes = 0
	}
	if l, ok := c.Action.(command.Launch); ok {
		r.launches = l.Times
	}
	if budgeted && !slices.ContainsFunc(p.budgets, func(s *command.Step) bool { return s.Pos == step.Pos }) {
		p.budgets = append(p.budgets, step)
	}
	at, known := p.rowIndex[r]
	if !known {
		at = len(p.rows)
		p.rows = append(p.rows, r)
		p.rowIndex[r] = at
	}
	return number(int64(at)), true
}

// timed times code that has no event, if it has a row.
func (p *Program) timed(c code) code {
	if row, isTimed := p.row(); isTimed {
		return form("TIME($, $);", row, c)
	}
	return form("$;", c)
}

func (p *Program) rowTable() string {
	var out strings.Builder
	out.WriteString("static struct row {\n    const char *step, *call;\n    double bytes, launches, *ns;\n    size_t count;\n} timings[] = {\n")
	for _, r := range p.rows {
		fmt.Fprintf(&out, "    {%s, %q, %d, .launches = %d},\n", quoted(plan.Printable(r.label)), r.call, r.bytes, r.launches)
	}
	return out.String() + "    {.call = NULL},\n};\n"
}

func budgetCheck(took, most string) string {
	return fmt.Sprintf(`if (%s > %s) FAIL("slow: %%.0f ns, with a budget of %%.0f", %[1]s, (double)%[2]s);`, took, most)
}

// budgetChecks take a step's time as the sum of its OpenCL calls' medians.
func (p *Program) budgetChecks() (checks string) {
	var skips string
	for _, step := range p.budgets {
		medians := []string{"0.0"}
		// A row's bytes become 0 if it turns out to have no rate.
		rated := []string{"1"}
		for i, r := range p.rows {
			if r.place == step.Pos.String() && !strings.HasPrefix(r.call, "host") && !slices.ContainsFunc(p.rows[:i], func(o row) bool { return o.place == r.place && o.call == r.call }) {
				medians = append(medians, fmt.Sprintf("median(timings[%d])", i))
				if r.bytes > 0 {
					rated = append(rated, fmt.Sprintf("timings[%d].bytes", i))
				}
			}
		}
		if len(medians) == 1 {
			skips += "    SKIP(\"a budget for the CPU's own work cannot be tested, since the program's is not clplan's\");\n"
			continue
		}
		took := strings.Join(medians, " + ")
		if step.Budget.MaxTime != 0 {
			checks += "    " + budgetCheck(took, fmt.Sprint(int64(step.Budget.MaxTime))) + "\n"
		}
		// The program cannot tell whether a map or an unmap alone has a rate.
		if step.Budget.MinRate != 0 && step.Verb != "map" && step.Verb != "unmap" {
			hasRate := strings.Join(rated, " && ")
			most := fmt.Sprintf("%e", 1e9*float64(step.Bytes)/step.Budget.MinRate)
			checks += fmt.Sprintf("    if (%s)\n        %s\n", hasRate, budgetCheck(took, most))
			skips += fmt.Sprintf("    if (!(%s)) SKIP(\"min-rate cannot be tested, since the step has no rate here\");\n", hasRate)
		}
	}
	return checks + skips
}
