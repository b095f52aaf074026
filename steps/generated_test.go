package steps

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/verbs"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// TestGenerated keeps the schema and the step reference in step with the table of verbs.
func TestGenerated(t *testing.T) {
	encoded, err := json.MarshalIndent(planSchema(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"../schema/plan.schema.json": string(encoded) + "\n", "../docs/steps.md": stepReference()} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s is stale (%v); run make generate", path, err)
		}
	}
}

// jsonSchema leaves the types of scalars open, since $ may stand for anything.
type jsonSchema struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Title       string                 `json:"title,omitempty"`
	Ref         string                 `json:"$ref,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        []string               `json:"type,omitempty"`
	Examples    []string               `json:"examples,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Additional  *bool                  `json:"additionalProperties,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	Items       *jsonSchema            `json:"items,omitempty"`
	Definitions map[string]*jsonSchema `json:"definitions,omitempty"`
}

func objectSchema(doc string, args []syntax.Arg) *jsonSchema {
	s := &jsonSchema{Description: doc}
	if args != nil {
		s.Additional, s.Properties = new(false), map[string]*jsonSchema{}
	}
	for _, a := range args {
		s.Properties[a.Name] = argSchema(a)
		if a.Required {
			s.Required = append(s.Required, a.Name)
		}
	}
	return s
}

func argSchema(a syntax.Arg) *jsonSchema {
	switch {
	case a.IsLists:
		return &jsonSchema{Description: a.Doc, Type: []string{"array"}, Items: argSchema(syntax.Arg{Role: syntax.Steps})}
	case a.Role == syntax.Steps:
		return &jsonSchema{Description: a.Doc, Type: []string{"array", "null"}, Items: &jsonSchema{Ref: "#/definitions/step"}}
	case a.Name == "args":
		return &jsonSchema{Description: a.Doc, Items: objectSchema("", a.Fields)}
	}
	s := objectSchema(a.Doc, a.Fields)
	s.Examples = a.Choices
	if a.Name == "type" {
		s.Examples = a.Choices[:min(len(a.Choices), 11)] // the scalars
	}
	return s
}

var planKeys = []syntax.Arg{
	{Name: "version", Doc: "The language's version: 1."},
	{Name: "name", Doc: "The start of each case's id. Default: the file's stem."},
	{Name: "description", Doc: "What the plan tests, in a line."},
	{Name: "spec", Doc: "The title of the section of the specification that the plan tests. A ticket names it."},
	{Name: "params", Doc: "Named values. They may use each other, the axes and `device`."},
	{Name: "matrix", Doc: "Axes, each with a list of values. Every combination is a case."},
	{Name: "exclude", Doc: "Conditions. A case for which one is true is dropped."},
	{Name: "sample", Doc: "Keep only some cases, chosen by the seed.", Fields: []syntax.Arg{
		{Name: "count", Doc: "How many.", Required: true},
		{Name: "per", Doc: "Axes: that many for each combination of them."},
	}},
	{Name: "requires", Doc: "What a case needs. If it is not there, the case is skipped.", Fields: []syntax.Arg{
		{Name: "extensions", Doc: "OpenCL extensions."},
		{Name: "opencl", Doc: "The least version of OpenCL."},
		{Name: "devices", Doc: "How many devices the context has."},
		{Name: "sub-devices", Doc: "In place of devices: how many equal parts of the device the context has."},
		{Name: "that", Doc: "Conditions."},
	}},
	{Name: "tolerate", Doc: "Statuses that are reported, but leave the exit code alone: a known bug, a legal stall.", Choices: []string{"fail", "slow", "crash", "timeout"}},
	{Name: "rank", Doc: "Show the cases that differ only on one axis as rivals, ranked by their loop's time.", Fields: []syntax.Arg{
		{Name: "axis", Doc: "That axis.", Required: true},
		{Name: "bytes", Doc: "What one loop delivers, so that the table can show rates."},
	}},
	{Name: "balance", Doc: "Choose a param by trial runs, so that in the plan's overlaps the device takes as long as the host.", Fields: []syntax.Arg{
		{Name: "param", Doc: "That param: a whole number that the device's time grows with. `--set` and `--sweep` override the choice.", Required: true},
		{Name: "max", Doc: "The most that it may be. Default: 100,000."},
	}},
	{Name: "warmup", Doc: "Runs of `steps` that are checked but not timed. Default: 0."},
	{Name: "loops", Doc: "Runs of `steps` that are checked and timed. Default: 1."},
	{Name: "timeout", Doc: "The longest that one driver call may take. Default: 60s."},
	{Name: "prove-writes", Doc: "Add untimed calls so that every write is seen to arrive, even if it is repeated or constant."},
	{Name: "max-growth", Doc: "Fail if the resident memory keeps growing, by more than this over the timed loops, such as 16MiB."},
	{Name: "cleanup", Doc: "With false, the process ends after the last step, with nothing released or waited for. Default: true."},
	{Name: "recorded", Doc: "The wants are what a program got on some driver. With --against, the reference's results take their place."},
	{Name: "setup", Doc: "Steps to run once, first.", Role: syntax.Steps},
	{Name: "steps", Doc: "Steps to run in every loop. Names made here are released after each.", Role: syntax.Steps},
	{Name: "teardown", Doc: "Steps to run once, last.", Role: syntax.Steps},
}

func planSchema() *jsonSchema {
	step := objectSchema("One verb, with any of the keys that modify it.", lower.Modifiers)
	step.Type = []string{"object"}
	for _, v := range verbs.Table {
		doc := strings.TrimSpace(v.Summary + " " + operandDoc(v.Verb))
		step.Properties[v.Name] = objectSchema(doc, v.Args)
		if v.Operand != nil && v.Operand.Role == syntax.Steps {
			step.Properties[v.Name] = argSchema(*v.Operand)
			step.Properties[v.Name].Description = doc
		}
	}
	root := objectSchema("", planKeys)
	root.Dialect, root.Title, root.Type = "http://json-schema.org/draft-07/schema#", "clplan plan", []string{"object"}
	root.Definitions = map[string]*jsonSchema{"step": step}
	root.Properties["params"].Type, root.Properties["matrix"].Type = []string{"object", "null"}, []string{"object", "null"}
	return root
}

func stepReference() string {
	var page strings.Builder
	table := func(args []syntax.Arg) {
		page.WriteString("| key | meaning |\n|---|---|\n")
		for i := 0; i < len(args); i++ {
			switch a := args[i]; {
			case a.Doc == lower.WhereArgs[0].Doc && &args[i] != &lower.WhereArgs[0]:
				page.WriteString("| *where* | See [where](#where). |\n")
				i += len(lower.WhereArgs) - 1
			case a.Required:
				fmt.Fprintf(&page, "| **`%s`** | %s |\n", a.Name, a.Doc)
			default:
				fmt.Fprintf(&page, "| `%s` | %s |\n", a.Name, a.Doc)
			}
		}
		page.WriteString("\n")
	}
	page.WriteString("<!-- Generated from the verbs in steps/internal/verbs by `make generate`. -->\n# Steps\n\n" +
		"A step is a mapping with one verb. Keys in bold are required, and a `null` counts as omitted.\n" +
		"Any of these may stand beside the verb:\n\n")
	table(lower.Modifiers)
	page.WriteString("## Where\n\nThese keys select a part of an object. Without them, a step uses all of it.\n\n")
	table(lower.WhereArgs)
	page.WriteString("## Data\n\n`data` is `pattern`, a number, or a mapping with one of the first six keys. " +
		"The data begins at the start of\n*where*, and is tightly packed. `pattern` is new each time that a step runs, depends on position and follows from\nthe seed.\n\n")
	table(lower.DataArg.Fields)
	page.WriteString("## Want\n\n`want` takes the forms of `data`, and these keys too. A plan cannot state data that is new each time, so here\n" +
		"`pattern` and `random` mean what the earlier steps put there.\n\n")
	table(slices.DeleteFunc(slices.Clone(lower.WantArg.Fields), func(a syntax.Arg) bool { return slices.Contains(syntax.Names(lower.DataArg.Fields), a.Name) }))
	page.WriteString("## Expect\n\n")
	table(lower.ExpectFields)
	page.WriteString("With `error`, the call is made even if it is out of bounds or over the device's limits, and its status counts as a check.\n" +
		"[Plans](plans.md#expecting-errors-and-speed) has the details.\n\n")
	for _, v := range verbs.Table {
		fmt.Fprintf(&page, "## %s\n\n%s\n\n", v.Name, v.Summary)
		if v.Operand != nil {
			fmt.Fprintf(&page, "Its value: %s\n\n", strings.ToLower(v.Operand.Doc[:1])+v.Operand.Doc[1:])
		}
		if v.Args == nil {
			continue
		}
		table(v.Args)
		if at := slices.Index(syntax.Names(v.Args), "args"); at >= 0 {
			table(v.Args[at].Fields)
		}
	}
	return strings.TrimRight(page.String(), "\n") + "\n"
}

func operandDoc(v syntax.Verb) string {
	if v.Operand == nil {
		return ""
	}
	return v.Operand.Doc
}
