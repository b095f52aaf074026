package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
)

// These follow Jenkins's junit-10.xsd, of which GitLab reads a part.
type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
	}
	junitSuite struct {
		junitCounts
		Skipped    int             `xml:"skipped,attr"`
		Properties []junitProperty `xml:"properties>property"`
		Cases      []lazyJUnitCase `xml:"testcase"`
	}
	junitProperty struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	}
	junitCase struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		Time    string        `xml:"time,attr,omitempty"`
		Skipped *junitProblem `xml:"skipped"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Type    Status `xml:"type,attr"`
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// lazyJUnitCase makes a case only as it is written, since the text of a large run would fill the memory.
type lazyJUnitCase func() junitCase

func (makeCase lazyJUnitCase) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	return encoder.EncodeElement(makeCase(), start)
}

// add counts a test by its outline, which need not have the text yet.
func (s *junitSuite) add(outline junitCase, whole lazyJUnitCase) {
	s.Tests++
	s.Cases = append(s.Cases, whole)
	switch {
	case outline.Skipped != nil:
		s.Skipped++
	case outline.Failure != nil:
		s.Failures++
	case outline.Error != nil:
		s.Errors++
	}
}

func (l layout) junit(w io.Writer) error {
	all := junitSuites{junitCounts: junitCounts{Name: "clplan"}}
	// What differs from a baseline comes first, in suites of its own.
	for _, unexpected := range []bool{true, false} {
		for _, t := range l.targets {
			for _, cases := range groupByWithoutCopying(t.cases, func(c *Case) string { return c.Plan }) {
				if slices.ContainsFunc(cases, func(c Case) bool { return isUnexpected(c) == unexpected }) {
					all.Suites = append(all.Suites, l.junitSuite(t, cases, unexpected))
				}
			}
		}
	}
	if gaps := l.junitMissingCases(); gaps.Tests > 0 {
		all.Suites = append(all.Suites, gaps)
	}
	for _, suite := range all.Suites {
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// junitMissingCases has a test for each thing that the results lack.
func (l layout) junitMissingCases() junitSuite {
	gaps := junitSuite{junitCounts: junitCounts{Name: "clplan"}}
	add := func(test junitCase) { gaps.add(test, func() junitCase { return test }) }
	problem := func(text string) *junitProblem { return &junitProblem{incomplete, text, text} }
	for i, text := range l.Missing {
		add(junitCase{Class: "clplan", Name: fmt.Sprint("missing shards ", i+1), Error: problem(oneLine(text))})
	}
	if l.NotRun > 0 {
		add(junitCase{Class: "clplan", Name: "not run", Skipped: problem(plural(l.NotRun, "case") + " did not run")})
	}
	if l.Unfinished {
		add(junitCase{Class: "clplan", Name: "unfinished", Skipped: problem("the run was interrupted or killed")})
	}
	return gaps
}

func (l layout) junitSuite(t *target, cases []Case, unexpected bool) (suite junitSuite) {
	// GitLab keeps only the first of tests with one class and name. Jenkins ends a package at the last dot.
	undotted := strings.NewReplacer(".", "_")
	class := oneLine(strings.TrimPrefix(undotted.Replace(l.deviceName(t))+"."+undotted.Replace(cases[0].Plan), "."))
	suite.Name = class + textIf(unexpected, " (unexpected)")
	for _, same := range groupBy(append(t.device.describe(), describeRuns(t.runs)...), func(p *Param) string { return p.Name }) {
		suite.Properties = append(suite.Properties, junitProperty{strings.ToLower(same[0].Name), oneLine(same[0].Value)})
	}
	for i, id := range uniqueIDs(cases) {
		c := &cases[i]
		if isUnexpected(*c) != unexpected {
			continue
		}
		suite.add(newJUnitCase(c, class, id, ""), func() junitCase { return newJUnitCase(c, class, id, l.detailAsText(c)) })
	}
	return suite
}

func (l layout) detailAsText(c *Case) string {
	var out bytes.Buffer
	l.page = &textPage{out: &out}
	l.limits = terminalLimits
	l.detail(c)
	return out.String()
}

func newJUnitCase(c *Case, class, id, detail string) junitCase {
	var ns int64
	for _, sample := range c.loopSamples() {
		ns += sample
	}
	test := junitCase{Class: class, Name: oneLine(id), Time: fmt.Sprintf("%.6f", float64(ns)/1e9)}
	// GitLab shows a problem's text and not its message, so the text says everything.
	problem := &junitProblem{c.Status, oneLine(c.Reason), detail}
	if isUnexpected(*c) {
		problem.Message = oneLine("unexpected: " + c.Unexpected + textIf(c.wentWrong(), ": "+c.Reason))
		problem.Text = oneLine("Unexpected: "+c.Unexpected) + "\n\n" + detail
	}
	problem.Message += textIf(c.Flaky, " (flaky)")
	switch {
	case c.Alarming() && c.Status == Error:
		test.Error = problem
	case c.Alarming():
		test.Failure = problem
	case c.Status == Pass:
		test.Output = detail
	case c.Status == Skip:
		problem.Text = problem.Message
		test.Skipped = problem
	default:
		problem.Message = c.qualifier() + " " + string(c.Status) + ": " + problem.Message
		test.Skipped = problem
	}
	return test
}
