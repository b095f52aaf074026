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

// row is the index of the current command's row, or -1 if it is not timed.
func (p *Program) row() code {
	c := p.current.Command
	step := c.Step
	budgeted := step.Budget != command.Budget{}
	if c.Row.Call == "" || c.Row.Untimed || step.Section != "steps" && !budgeted {
		return text("-1")
	}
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
	return number(int64(at))
}

// timed times code that has no event, if it has a row.
func (p *Program) timed(c code) code {
	if row := p.row(); row.numbers != nil {
		return form("TIME($, $);", row, c)
	}
	return form("$;", c)
}

func (p *Program) rowTable() string {
	table := "static struct row { const char *step, *call; double bytes, launches, *ns; size_t count; } rows[] = {\n"
	entries := make([]statement, len(p.rows))
	for i, r := range p.rows {
		entries[i] = statement{minor: true, code: text(fmt.Sprintf("{%s, %q, %d, .launches = %d},", quoted(plan.Printable(r.label)), r.call, r.bytes, r.launches))}
	}
	return table + lines(append(entries, statement{minor: true, code: text("{.call = NULL}};")}), "    ") + "\n"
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
				medians = append(medians, fmt.Sprintf("median(rows[%d])", i))
				if r.bytes > 0 {
					rated = append(rated, fmt.Sprintf("rows[%d].bytes", i))
				}
			}
		}
		took := strings.Join(medians, " + ")
		if step.Budget.MaxTime != 0 {
			checks += fmt.Sprintf("    BUDGET(%s, %d);\n", took, step.Budget.MaxTime)
		}
		// The program cannot tell whether a map or an unmap alone has a rate.
		if step.Budget.MinRate != 0 && step.Verb != "map" && step.Verb != "unmap" {
			hasRate := strings.Join(rated, " && ")
			checks += fmt.Sprintf("    if (%s) BUDGET(%s, %e);\n", hasRate, took, 1e9*float64(step.Bytes)/step.Budget.MinRate)
			skips += fmt.Sprintf("    if (!(%s)) skip(\"min-rate cannot be tested, since the step has no rate here\");\n", hasRate)
		}
	}
	return checks + skips
}
