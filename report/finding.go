package report

import (
	"fmt"
	"slices"
	"strings"
)

// The words for a finding that the specification may allow. The prefix survives where a message is cut short.
const (
	unclearPrefix = "(specification unclear) "
	unclearNote   = "this may be no fault of the driver: "
)

// headline is the message alone, marked if the specification may allow it.
func (f Finding) headline() string {
	return textIf(f.Unclear != "", unclearPrefix) + f.Message
}

func (l layout) findings(c *Case) {
	// Later mismatches mostly follow from the first ones.
	const maxInFull = 3
	mismatches := 0
	for _, f := range c.Findings[:min(len(c.Findings), l.limits.findings)] {
		if f.Mismatch != nil {
			mismatches++
		}
		l.finding(c, f, mismatches <= maxInFull)
	}
	if more := len(c.Findings) - l.limits.findings; more > 0 {
		l.paragraph(plural(more, "more problem") + " left out; the JSON has all.")
	}
	if c.mayBeOfEarlierCases() {
		advice := textIf(c.Alarming() && len(c.Retries) == 0, " --retries 1 runs it again alone.")
		l.paragraph("The cause may lie before this case: its process had already run " + plural(c.EarlierCases, "other case") + "." + advice)
	}
}

// mayBeOfEarlierCases reports whether a crash or a hang may not be this case's own. A retry runs alone, so one that ends alike settles that.
func (c *Case) mayBeOfEarlierCases() bool {
	return c.EarlierCases > 0 && (len(c.Retries) == 0 || c.Flaky)
}

func (l layout) finding(c *Case, f Finding, inFull bool) {
	var pairs []Param
	add := func(name string, values ...string) {
		values = slices.DeleteFunc(values, func(v string) bool { return v == "" })
		if len(values) > 0 {
			pairs = append(pairs, Param{name, strings.Join(values, ", ")})
		}
	}
	when := f.When
	if f.FailedLoops > 0 {
		when = fmt.Sprintf("first in %s; %d of %d loops failed", f.When, f.FailedLoops, c.Warmup+c.Loops)
	}
	add("Problem", f.Message)
	if f.Unclear != "" {
		add("Unclear", unclearNote+f.Unclear)
	}
	add("Step", f.Label, f.Call, when)
	add("Call", f.Arguments)
	add("Plan", f.Position)
	m := f.Mismatch
	if m == nil {
		l.fields(pairs)
		if f.Log != "" {
			l.code(f.Log)
		}
		return
	}
	add("Where", m.bounds())
	add("Diagnosis", strings.Join(m.Diagnosis, "; "))
	if len(m.Route) == 0 && m.Since != "" {
		add("Route", "no step has touched the first wrong byte "+m.Since)
	} else if m.Since != "" {
		add("Route", fmt.Sprintf("the first wrong byte's, %s:", m.Since))
		for _, step := range m.Route {
			add("", step)
		}
	}
	l.fields(pairs)
	if inFull {
		l.code(m.examplesAndMap(!l.drawMap(m)))
	}
}

func (m *Mismatch) bounds() string {
	switch {
	case len(m.Low) == 0 || len(m.High) != len(m.Low):
		return ""
	case len(m.Low) == 1:
		return fmt.Sprintf("from byte %d to byte %d", m.Low[0], m.High[0])
	}
	point := func(p []int64) string {
		return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(p), "[]"), " ", ", ") + ")"
	}
	return fmt.Sprintf("within the box from %s to %s", point(m.Low), point(m.High))
}

// examplesAndMap is the examples, then the map.
func (m *Mismatch) examplesAndMap(withMap bool) string {
	width := 0
	for _, e := range m.Examples {
		width = max(width, len(e.At))
	}
	var out strings.Builder
	for _, e := range m.Examples {
		if len(e.Want) < 16 {
			fmt.Fprintf(&out, "%-*s  want %s  got %s\n", width, e.At, e.Want, e.Got)
		} else {
			fmt.Fprintf(&out, "%-*s  want %s\n%*s  got  %s\n", width, e.At, e.Want, width, "", e.Got)
		}
	}
	if all := strings.Join(m.Map, ""); all != "" && strings.Trim(all, "#") == "" {
		out.WriteString("\nThe errors cover the whole checked region.\n")
	} else if all != "" && withMap {
		fmt.Fprintf(&out, "\nThe checked region (# wrong, + partly wrong):\n%s\n", strings.Join(m.Map, "\n"))
	}
	return out.String()
}
