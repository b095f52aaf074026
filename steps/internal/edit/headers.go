package edit

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

var includeLine = lazy.NewRegexp(`#[ \t]*include`)

// withHeaders pastes header files into a step's source, so that the new plan builds wherever it is saved.
// If only a compiler can name one of them, it also returns options that give the folders by their absolute paths.
func (f *flattener) withHeaders(args plan.Value, source string) (inlined, searchingOptions string) {
	if !includeLine.MatchString(source) {
		return source, ""
	}
	program := kernelsource.Program{Folder: f.folder, File: kernelsource.InPlan, Text: source}
	if file := args.Field("file"); !file.IsNull() {
		program.File = f.firstValue(file).String()
	}
	program.Options = strings.Join(spliced(f.firstValue(args.Field("options"))), " ")
	// A macro may name a header.
	for macro, value := range f.firstValue(args.Field("defines")).Fields() {
		program.Defines += fmt.Sprintf("#define %s %s\n", macro, value.Spliced())
	}
	// The step keeps the headers that it holds itself.
	own := kernelsource.Headers{Texts: map[string]string{}, Embedded: true}
	for name, text := range args.Field("headers").Fields() {
		own.Texts[name.String()] = text.String()
	}
	inlined, options, err := program.InlineWith(own)
	if err != nil {
		return source, "" // running the case shows the mistake
	}
	inlined = strings.ToValidUTF8(strings.TrimPrefix(inlined, program.Defines), "?")
	if !strings.Contains(options, "-I ") || varies(args.Field("options")) {
		return inlined, ""
	}
	return inlined, options
}

// firstValue is what v comes to in the first loop.
func (f *flattener) firstValue(v plan.Value) plan.Value {
	expanded, err := f.scope.Expand(v)
	if err != nil {
		return v
	}
	return expanded
}

// spliced lists the scalars in a value, through any lists.
func spliced(v plan.Value) (texts []string) {
	if v.IsNull() {
		return nil
	}
	if !v.IsList() {
		return []string{v.Spliced()}
	}
	for _, item := range v.Items() {
		texts = append(texts, spliced(item)...)
	}
	return texts
}
