package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

type program struct {
	// built is its latest build.
	built *thing
	// form is the key of build that takes content: file, il or binary.
	form    string
	content blob
	// original is the program that its binary was fetched from, if that was seen.
	original *program
	// source is the text of its latest build, and types has the types that were looked up in that.
	source *sourceFile
	types  map[string]data.Type
}

// A sourceFile is a file in kernels/. It is named after the first kernel that is made from it.
type sourceFile struct {
	thing
	extension string
	content   blob
}

func (c *converter) createProgram(k *call) {
	p := &program{form: "file", content: k.blob("data")}
	switch {
	case strings.Contains(k.kind, "IL"):
		p.form = "il"
	case strings.Contains(k.kind, "Binary"):
		p.form = "binary"
		p.original = c.binaries[p.content]
	}
	c.programs[k.result()] = p
}

func (c *converter) program(handle uint64) *program {
	if c.programs[handle] == nil {
		return &program{}
	}
	return c.programs[handle]
}

// name is that of the latest build. Without one, it is a thing that no step makes.
func (p *program) name() *thing { return cmp.Or(p.built, &thing{kind: unknownKind}) }

func (c *converter) fetchBinary(k *call) {
	if p := c.programs[k.word("program")]; p != nil && k.returned.has("data") && p.built != nil {
		c.binaries[k.returned.blob("data")] = new(*p)
	}
}

var (
	includeOption = lazy.NewRegexp(`(?:^|\s)-I\s*(?:"[^"]*"|'[^']*'|\S+)`)
	includeLine   = lazy.NewRegexp(`(?m)^[ \t]*#[ \t]*include\b`)
)

func (c *converter) build(k *call) {
	p := c.program(k.word("program"))
	p.built = &thing{kind: "program"}
	p.types = nil
	s := c.add(k, "build").define("name", p.built)
	options := c.files.text(k.blob("options"))
	switch {
	case p.content == "":
		c.leaveOut(s, "its program was not recorded")
	case p.original != nil:
		s.setName("binary-of", p.original.built)
		p.source = p.original.source
		return
	case p.form == "file":
		p.source = c.files.sourceFile(c.withHeaders(k, p, options), ".cl")
		s.setName("file", &p.source.thing)
	case p.form == "il":
		p.source = c.files.sourceFile(p.content, ".spv")
		s.setName("il", &p.source.thing)
	default:
		p.source = c.files.sourceFile(p.content, ".bin")
		s.setName("binary", &p.source.thing)
		c.notes.add("clCreateProgramWithBinary", s, "the source was not seen, so other devices skip the plan; record again with the program's cache of binaries off or empty")
	}
	setOptions(s, includeOption.ReplaceAllString(options, ""))
	if k.kind == "clCompileProgram" {
		s.set("compile-only", "true")
	}
}

func setOptions(s *step, options string) {
	options = strings.TrimSpace(options)
	if options != "" {
		s.set("options", quoteLiterally(options))
	}
}

// withHeaders returns a program's source with the headers from the disk pasted in. Embedded ones go in the step.
func (c *converter) withHeaders(k *call, p *program, options string) blob {
	text := c.files.text(p.content)
	embedded := map[string]string{}
	var pairs []string
	for i, handle := range k.list("headers") {
		name := c.files.text(k.blob(fmt.Sprint("header", i)))
		if _, seen := embedded[name]; !seen {
			embedded[name] = c.files.text(c.program(handle).content)
			pairs = append(pairs, quote(name)+": "+quote(embedded[name]))
		}
	}
	if pairs != nil {
		k.step.set("headers", "{"+strings.Join(pairs, ", ")+"}")
	}
	if !includeLine.MatchString(text) {
		return p.content
	}
	written := kernelsource.Program{Folder: c.files.text(k.blob("directory")), File: kernelsource.InPlan, Text: text, Options: options}
	whole, left, err := written.InlineWith(kernelsource.Headers{Texts: embedded, Embedded: true})
	switch {
	case err != nil:
		c.leaveOut(k.step, err.Error())
		return p.content
	case includeOption.MatchString(left):
		c.notes.add(k.kind, k.step, "a macro names one of its headers, which is not in the recording, so the replay may fail to build it")
	case strings.Contains(whole, kernelsource.NoHeader):
		c.notes.add(k.kind, k.step, "one of its headers was not found once the program had ended; if the source needs it, the replay fails to build it")
	}
	return c.files.keep([]byte(whole))
}

func (c *converter) link(k *call) {
	p := &program{built: &thing{kind: "program"}}
	var inputs []*thing
	for _, handle := range k.list("programs") {
		input := c.program(handle)
		inputs = append(inputs, input.name())
		p.source = cmp.Or(p.source, input.source)
	}
	setOptions(c.add(k, "build").define("name", p.built).setNames("link", inputs), c.files.text(k.blob("options")))
	c.programs[k.result()] = p
}

// typeNamed finds a parameter's type, or what it points to. It is zero for a struct.
func (c *converter) typeNamed(p *program, name string) data.Type {
	name = strings.TrimRight(name, "* ")
	if t, isBasic := basicType(name); isBasic || p.source == nil || p.source.extension != ".cl" || strings.HasSuffix(name, "_t") && strings.HasPrefix(name, "image") {
		return t
	}
	if _, known := p.types[name]; !known {
		isBasic := func(name string) bool {
			_, found := basicType(name)
			return found
		}
		if p.types == nil {
			p.types = map[string]data.Type{}
		}
		p.types[name], _ = basicType(kernelsource.UnderlyingType(c.files.text(p.source.content), name, isBasic))
	}
	return p.types[name]
}

func basicType(name string) (data.Type, bool) {
	name = strings.Replace(name, "unsigned ", "u", 1)
	at := slices.IndexFunc(data.Types, func(t data.Type) bool { return t.Name == name })
	if at < 0 {
		return data.Type{}, false
	}
	return data.Types[at], true
}
