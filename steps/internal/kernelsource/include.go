package kernelsource

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

const (
	// InPlan is what a compiler's log calls source that is written in the plan itself.
	InPlan = "source"
	// NoHeader starts the compiler's error for an #include whose file was not found.
	NoHeader = "clplan finds no header"

	maxBytes = 16 << 20
)

// Program is a kernel's source as the plan gives it.
type Program struct {
	// Folder is the plan's. File is the source's path from there, or InPlan.
	Folder, File string
	// Defines are lines that go before Text.
	Defines, Text string
	Options       string
}

var (
	includeOption = lazy.NewRegexp(`(?:^|\s)-I\s*(?:"([^"]*)"|'([^']*)'|(\S+))`)
	// directive matches an #include up to the end of its name, or the whole line that ends a branch of an #if.
	directive  = lazy.NewRegexp(`(?m)^[ \t]*#[ \t]*(?:include[ \t]*("[^"\n]+"|<[^>\n]+>|\w+)|(?:else|elif|endif)\b(?:\\\r?\n|[^\n])*\n)`)
	pragmaOnce = lazy.NewRegexp(`(?m)^[ \t]*#[ \t]*pragma[ \t]+once\b`)
)

// Inline returns the source with its headers in it, and the options to build that with. Drivers
// differ in where they look for a header, and in whether their caches notice that one has changed.
func (p Program) Inline() (source, options string, err error) { return p.InlineWith(Headers{}) }

// Headers are those that the plan itself holds. They hide files of the same name.
type Headers struct {
	Texts map[string]string
	// Embedded is set if the driver is given them, so that their #include lines stay.
	Embedded bool
}

// InlineWith is Inline for a program that has headers of its own.
func (p Program) InlineWith(headers Headers) (source, options string, err error) {
	in := inliner{folder: p.Folder, headers: headers}
	for _, found := range includeOption.FindAllStringSubmatch(p.Options, -1) {
		in.searched = append(in.searched, found[1]+found[2]+found[3])
	}
	in.out.WriteString(p.Defines)
	if err := in.add(p.File, p.Text); err != nil {
		return "", "", err
	}
	options = includeOption.ReplaceAllString(p.Options, "")
	if in.leftToDriver {
		for _, folder := range slices.Concat([]string{filepath.Dir(p.File)}, in.searched) {
			absolute, err := filepath.Abs(in.onDisk(folder))
			if err != nil {
				return "", "", err
			}
			if strings.Contains(absolute, " ") {
				absolute = `"` + absolute + `"`
			}
			options += " -I " + absolute
		}
	}
	return in.out.String(), strings.TrimSpace(options), nil
}

// inliner's paths are absolute or start at the plan's folder.
type inliner struct {
	folder   string
	searched []string
	headers  Headers
	// open are the files that are being added, the outermost first.
	open []string
	out  strings.Builder
	// leftToDriver is set by an #include whose name only a preprocessor can work out.
	leftToDriver bool
}

func (in *inliner) onDisk(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(in.folder, path)
}

func (in *inliner) add(path, text string) error {
	if in.out.Len()+len(text) > maxBytes {
		return fmt.Errorf("with its headers, the source is longer than %d MiB", maxBytes>>20)
	}
	in.open = append(in.open, filepath.Clean(path))
	defer func() { in.open = in.open[:len(in.open)-1] }()

	text = strings.TrimPrefix(text, "\uFEFF")
	code := WithoutComments(text)
	line := 1
	copied := 0
	included := false
	in.markLine(line, path)
	for _, at := range directive.FindAllStringSubmatchIndex(code, -1) {
		line += strings.Count(text[copied:at[1]], "\n")
		if isInclude := at[2] >= 0; isInclude {
			// A comment may end in the blanks before the #.
			in.out.WriteString(text[copied : at[0]+strings.IndexByte(code[at[0]:], '#')])
			if err := in.include(code[at[2]:at[3]], path); err != nil {
				return err
			}
			in.out.WriteString("\n")
			included = true
		} else {
			in.out.WriteString(text[copied:at[1]])
		}
		// A #line in a branch that is not taken counts for nothing, so each branch's end needs one too.
		if included {
			in.markLine(line, path)
		}
		copied = at[1]
	}
	in.out.WriteString(text[copied:])
	return nil
}

func (in *inliner) markLine(line int, path string) {
	fmt.Fprintf(&in.out, "#line %d %q\n", line, filepath.ToSlash(path))
}

// include adds the header that a file asks for as "name", <name> or through a macro.
func (in *inliner) include(written, from string) error {
	name := written
	if !isHeaderName(name) {
		name, _ = macroValue(WithoutComments(in.out.String()), written)
	}
	if !isHeaderName(name) {
		in.leftToDriver = true
		in.out.WriteString("#include " + written)
		return nil
	}
	path, found := in.find(name, from)
	bare := name[1 : len(name)-1]
	text, inPlan := in.headers.Texts[bare]
	switch {
	case inPlan && in.headers.Embedded:
		in.out.WriteString("#include " + name)
	case inPlan:
		return in.addHeader(bare, text)
	case found:
		content, err := os.ReadFile(in.onDisk(path))
		if err != nil {
			return err
		}
		return in.addHeader(path, string(content))
	case name[0] == '<': // it may be the compiler's own
		in.out.WriteString("#include " + name)
	default: // only the compiler knows whether this line is reached
		fmt.Fprintf(&in.out, "#error %s %s", NoHeader, name)
	}
	return nil
}

func isHeaderName(name string) bool {
	return len(name) > 2 && slices.Contains([]string{`""`, "<>"}, name[:1]+name[len(name)-1:])
}

// find looks beside the including file, in the folders given with -I, and beside the kernel's file.
func (in *inliner) find(name, from string) (string, bool) {
	folders := slices.Concat(in.searched, []string{filepath.Dir(in.open[0])})
	if name[0] == '"' {
		folders = slices.Insert(folders, 0, filepath.Dir(from))
	}
	name = name[1 : len(name)-1]
	if filepath.IsAbs(name) {
		folders = []string{""}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(in.onDisk(path)); err == nil && info.Mode().IsRegular() && info.Size() <= maxBytes {
			return path, true
		}
	}
	return "", false
}

func (in *inliner) addHeader(path, text string) error {
	if slices.Contains(in.open, path) {
		return nil // headers that include each other have guards, which would leave this one out
	}
	once := pragmaOnce.FindStringIndex(WithoutComments(text))
	if once == nil {
		return in.add(path, text+"\n")
	}
	fmt.Fprintf(&in.out, "#ifndef CLPLAN_ONCE_%08X\n#define CLPLAN_ONCE_%08[1]X\n", crc32.ChecksumIEEE([]byte(path+text)))
	pragma := once[0] + strings.LastIndexByte(text[once[0]:once[1]], '#')
	return in.add(path, text[:pragma]+text[once[1]:]+"\n\n#endif\n")
}

var lineMark = lazy.NewRegexp(`#line (\d+) "(.*)"\n`)

// Locate turns a place in a compiler's log into one in the files that Inline made the source from.
// Most compilers follow #line, and the others count lines in the whole source, under a name of their own.
func Locate(source, file string, line int) (string, int) {
	if strings.Contains(source, fmt.Sprintf(" %q\n", file)) || strings.HasSuffix(file, ".h") {
		return file, line
	}
	lines := strings.SplitAfter(source, "\n")
	for at := min(line-1, len(lines)); at > 0; at-- {
		if mark := lineMark.FindStringSubmatch(lines[at-1]); mark != nil {
			first, _ := strconv.Atoi(mark[1]) // the pattern lets only digits through
			return mark[2], first + line - at - 1
		}
	}
	return file, line
}
