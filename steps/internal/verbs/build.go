package verbs

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var build = lower.Verb{
	Verb: syntax.Verb{
		Name: "build",
		Summary: "Makes a program from exactly one of `source`, `file`, `il`, `binary`, `binary-of` and `link`. " +
			"It counts as a check, and is never served from clplan's cache. See [Programs](programs.md).",
		Args: []syntax.Arg{
			{Name: "name", Role: syntax.Makes, Kind: syntax.Program, Doc: "The program's name, for `kernel`, `link`, `binary-of` and `release`.", Required: true},
			{Name: "source", Role: syntax.Source, Doc: "OpenCL C, as for `kernel`."},
			{Name: "file", Role: syntax.SourceFile, Doc: "A file of OpenCL C, as for `kernel`."},
			{Name: "il", Role: syntax.File, Doc: "A file of SPIR-V. A device that cannot take it gives a skip."},
			{Name: "binary", Role: syntax.File, Doc: "A file that holds a driver's binary. One for another device gives a skip."},
			{Name: "binary-of", Role: syntax.Reads, Doc: "A program whose binary is fetched and loaded again."},
			{Name: "link", Role: syntax.Reads, Doc: "Programs that are `compile-only`, or libraries. The option `-create-library` makes a library."},
			{Name: "defines", Role: syntax.Option, Doc: "A mapping of macros to their values."},
			{Name: "options", Role: syntax.Option, Doc: "Options for the compiler, or with `link`, for the linker."},
			{Name: "headers", Role: syntax.Source, Doc: "A mapping of names to their text, for `#include`. `$name` is not expanded here."},
			{Name: "compile-only", Role: syntax.Option, Doc: "`clCompileProgram`, for a later `link`. With `binary`, it says that the file holds a compiled program or a library."},
			{Name: "log", Role: syntax.Option, Doc: "A regular expression that the build log must match."},
		},
	},
	Lower: lowerBuild,
}

// argumentInfo lets a mistake in args be told from a fault in the driver.
const argumentInfo = "-cl-kernel-arg-info"

// withArgumentInfo adds that option, unless there is nothing to learn. NVIDIA cannot build a kernel without parameters with it.
func withArgumentInfo(source, options string) string {
	if !kernelsource.HasOnlyBareKernels(source, options) {
		options += " " + argumentInfo
	}
	return strings.TrimSpace(options)
}

func lowerBuild(s *lower.Step) {
	p := &command.Program{Name: s.NewName(lower.ProgramName, s.Arg("name")), Log: readLog(s)}
	key := s.OneOf(s.Args, []string{"source", "file", "il", "binary", "binary-of", "link"})
	if s.Bool(s.Arg("compile-only"), false) {
		p.Kind = command.CompiledObject
	}
	if s.Failed() {
		return
	}
	p.Origin = originOf(s, s.Arg(key))
	for _, other := range []string{"defines", "headers"} {
		s.RefuseUnused(other, key == "source" || key == "file", "it is for source or file")
	}
	switch key {
	case "source", "file":
		buildFromSource(s, p, key)
	case "il":
		buildFromIL(s, p)
	case "binary":
		buildFromBinaryFile(s, p)
	case "binary-of":
		buildFromBinaryOf(s, p)
	case "link":
		buildFromLink(s, p)
	}
	if s.Failed() {
		return
	}
	emitBuild(s, p)
}

func emitBuild(s *lower.Step, p *command.Program) {
	action := command.MakeProgram{Program: p}
	if action.Call() == "clCreateProgramWithBinary" {
		for _, key := range []string{"options", "log"} {
			s.RefuseUnused(key, false, "a binary that is not an executable is only loaded")
		}
	}
	if s.Model.HasBlockedCommands() && (p.Headers != nil || s.ExpectedToFail() || len(s.ExpectedCodes) > 1) {
		s.RefuseStep("this build releases its headers or its failed program, which is undefined while a command waits for an unset user event; set that first")
	}
	if !s.ExpectsStatus() { // which counts as a check already
		s.CountCheck()
	}
	if p.Log != nil {
		s.CountCheck()
	}
	row := command.Row{Call: action.Call()}
	if p.From != command.FromBinaryFile && p.From != command.FromBinaryOf {
		row.Caveat = "the driver may serve a build that it has seen before from a cache of its own"
	}
	s.Emit(row, action)
	s.DefineProgram(p)
}

func readLog(s *lower.Step) *regexp.Regexp {
	if !s.Has("log") {
		return nil
	}
	pattern, err := regexp.Compile(s.Text(s.Arg("log")))
	if err != nil {
		s.Refuse(s.Arg("log"), "%v", err)
	}
	return pattern
}

func buildFromSource(s *lower.Step, p *command.Program, key string) {
	requireCompiler(s)
	if p.Kind == command.CompiledObject {
		requireLinker(s)
	}
	written := readSource(s, key)
	headers := readHeaders(s)
	if s.Failed() {
		return
	}
	texts := map[string]string{}
	for _, header := range headers {
		texts[header.Name] = header.Text
	}
	source, options, err := written.InlineWith(kernelsource.Headers{Texts: texts})
	p.Source = source
	// Only clCompileProgram takes headers. For clBuildProgram they go into the source.
	if err == nil && p.Kind == command.CompiledObject && headers != nil {
		p.Headers = headers
		p.Source, options, err = written.InlineWith(kernelsource.Headers{Texts: texts, Embedded: true})
	}
	if err != nil {
		s.Refuse(s.Arg(key), "%v", err)
	}
	p.Options = new(withArgumentInfo(source, options))
	p.Units = []command.Unit{{Source: source, Options: *p.Options}}
}

func readHeaders(s *lower.Step) []command.Header {
	if s.Has("headers") && !s.Arg("headers").IsMapping() {
		s.Refuse(s.Arg("headers"), `expected a mapping of names to their text, such as {util.h: "int twice(int);"}`)
		return nil
	}
	var headers []command.Header
	for name, text := range s.Arg("headers").Fields() {
		// A driver may write each header to a file of that name.
		if !headerName.MatchString(name.String()) {
			s.Refuse(name, "a header's name is a relative path of letters, digits, _, - and single dots, such as lib/util.h")
		}
		// A driver may take a text of no length for no text at all.
		headers = append(headers, command.Header{Name: name.String(), Text: s.Text(text) + "\n"})
	}
	return headers
}

var headerName = lazy.NewRegexp(`^[\w-]+([./][\w-]+)*$`)

func requireLinker(s *lower.Step) {
	for _, d := range s.Devices {
		if !d.Properties.Bools["linker_available"] {
			s.SkipCase("the device has no linker")
		}
	}
}

func readProgramFile(s *lower.Step, p *command.Program, key string) {
	p.Opaque = true
	p.File = s.File(s.Arg(key))
	if len(p.File) == 0 && !s.Failed() {
		s.Refuse(s.Arg(key), "the file is empty")
	}
}

func buildFromIL(s *lower.Step, p *command.Program) {
	p.From = command.FromIL
	readProgramFile(s, p, "il")
	module, isSPIRV := kernelsource.ReadModule(p.File)
	p.Declared = module.Kernels
	requireIL(s, module, isSPIRV)
	requireCompiler(s)
	if p.Kind == command.CompiledObject {
		requireLinker(s)
	}
	p.Options = new(readOptions(s))
}

func buildFromBinaryFile(s *lower.Step, p *command.Program) {
	p.From = command.FromBinaryFile
	readProgramFile(s, p, "binary")
	if s.Has("options") {
		p.Options = new(readOptions(s))
	}
}

func buildFromBinaryOf(s *lower.Step, p *command.Program) {
	p.From = command.FromBinaryOf
	original := s.Program(s.Arg("binary-of"))
	if original == nil {
		return
	}
	if s.Has("compile-only") && (p.Kind == command.Executable) != (original.Kind == command.Executable) {
		s.Refuse(s.Arg("compile-only"), "the binary of %s is of the same kind as %[1]s, so leave this out", original.Name)
	}
	p.BinaryOf = original
	p.Kind = original.Kind
	p.Units = original.Units
	p.Opaque = original.Opaque
	p.Declared = original.Declared
	if !s.Has("options") {
		return
	}
	p.Options = original.Options
	if !slices.Equal(optionWords(new(readOptions(s))), optionWords(original.Options)) {
		s.Refuse(s.Arg("options"), "OpenCL does not say what other options than those of %s do to its binary; leave them out, or give the same", original.Name)
	}
}

// optionWords lists options without the one that clplan adds.
func optionWords(options *string) []string {
	if options == nil {
		return nil
	}
	return slices.DeleteFunc(strings.Fields(*options), func(word string) bool { return word == argumentInfo })
}

func buildFromLink(s *lower.Step, p *command.Program) {
	p.From = command.FromLink
	p.Declared = map[string][]device.Parameter{}
	requireLinker(s)
	s.RefuseUnused("compile-only", p.Kind == command.Executable, "for a library, give the option -create-library")
	p.Options = new(readOptions(s))
	options := optionWords(p.Options)
	if slices.Contains(options, "-create-library") {
		p.Kind = command.Library
	} else if slices.Contains(options, "-enable-link-options") {
		s.RefuseUnlessExpected(s.Arg("options"), "-enable-link-options needs -create-library")
	}
	inputs := lower.Flatten(s.Arg("link"))
	if len(inputs) == 0 {
		s.RefuseUnlessExpected(s.Arg("link"), "expected at least one program")
	}
	for _, v := range inputs {
		input := s.Program(v)
		if input == nil {
			continue
		}
		if input.Kind == command.Executable {
			s.RefuseUnlessExpected(v, "%s is an executable, and only libraries and programs that are compile-only can be linked", input.Name)
		}
		p.Links = append(p.Links, input)
		p.Opaque = p.Opaque || input.Opaque
		maps.Copy(p.Declared, input.Declared)
		for _, unit := range input.Units {
			if !slices.Contains(p.Units, unit) {
				p.Units = append(p.Units, unit)
			}
		}
	}
}
