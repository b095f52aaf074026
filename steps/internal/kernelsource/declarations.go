package kernelsource

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var optionMacro = lazy.NewRegexp(`-D\s*(\w+)=(\S+)`)

// WithOptionMacros is the code without its comments, after a #define for each -D that has a value.
func WithOptionMacros(source, options string) string {
	var defines strings.Builder
	for _, found := range optionMacro.FindAllStringSubmatch(options, -1) {
		defines.WriteString("#define " + found[1] + " " + found[2] + "\n")
	}
	return defines.String() + WithoutComments(source)
}

var qualifier = lazy.NewRegexp(`^(__)?(global|constant|local|private|generic|const|volatile|restrict|restrict__)$`)

// typeName leaves the qualifiers, and the macros that stand for them, out of a type's tokens.
func typeName(code string, tokens []string) string {
	isQualifier := func(t string) bool {
		value, isMacro := macroValue(code, t)
		return qualifier.MatchString(t) || isMacro && (value == "" || qualifier.MatchString(value))
	}
	return strings.Join(slices.DeleteFunc(slices.Clone(tokens), isQualifier), " ")
}

// splitAt cuts tokens at each separator that is in no parentheses.
func splitAt(tokens []string, separator string) [][]string {
	parts := [][]string{nil}
	depth := 0
	for _, t := range tokens {
		depth += strings.Count(t, "(") - strings.Count(t, ")")
		if t == separator && depth == 0 {
			parts = append(parts, nil)
		} else {
			parts[len(parts)-1] = append(parts[len(parts)-1], t)
		}
	}
	return parts
}

// Pointees names the type that each of a kernel's parameters points to, or has "" for one that is no pointer.
// It is nil if the kernel cannot be made out. The code has no comments.
func Pointees(code, kernel string) []string {
	header := regexp.MustCompile(`\b` + regexp.QuoteMeta(kernel) + `\s*\(([^{};#]*)\)\s*\{`)
	found := header.FindAllStringSubmatch(code, 2)
	if len(found) != 1 {
		return nil
	}
	var pointees []string
	for _, parameter := range splitAt(token.FindAllString(found[0][1], -1), ",") {
		name := ""
		if star := slices.Index(parameter, "*"); star >= 0 && !slices.Contains(parameter[star+1:], "*") {
			name = typeName(code, parameter[:star])
		}
		pointees = append(pointees, name)
	}
	return pointees
}

// Member is Count values of a type in a struct.
type Member struct {
	Type  string
	Count int64
}

// Pointer is the Type of a member that is any pointer.
const Pointer = "*"

var (
	declarator      = lazy.NewRegexp(`^([\w ]*?) ?((?:\* )*)\w+(?: \[ (\w+) \])?$`)
	changesLayout   = lazy.NewRegexp(`\bpacked\b|#[ \t]*pragma[ \t]+pack\b`)
	structMembers   = `\s*\{([^{}#]*)\}\s*`
	structByTypedef = `\btypedef\s+struct\s*\w*` + structMembers
)

// Members lists those of a struct that is declared once, and plainly. Otherwise it is nil. The code has no comments.
func Members(code, name string) []Member {
	pattern := structByTypedef + regexp.QuoteMeta(name) + `\s*;`
	if tag, isTag := strings.CutPrefix(name, "struct "); isTag {
		pattern = `\bstruct\s+` + regexp.QuoteMeta(tag) + structMembers + `\w*\s*;`
	}
	found := regexp.MustCompile(pattern).FindAllStringSubmatch(code, 2)
	if len(found) != 1 || changesLayout.MatchString(code) {
		return nil
	}
	var members []Member
	for _, declaration := range splitAt(token.FindAllString(found[0][1], -1), ";") {
		if declaration == nil {
			continue
		}
		var base string
		for _, one := range splitAt(declaration, ",") {
			parts := declarator.FindStringSubmatch(strings.Join(one, " "))
			if parts == nil {
				return nil
			}
			if base == "" {
				base = typeName(code, strings.Fields(parts[1]))
			}
			member := Member{Type: base, Count: arrayLength(code, parts[3])}
			if member.Count < 1 {
				return nil
			}
			if parts[2] != "" {
				member.Type = Pointer
			}
			members = append(members, member)
		}
	}
	return members
}

// arrayLength is 1 for no array, and 0 for a length that is not plain.
func arrayLength(code, written string) int64 {
	if written == "" {
		return 1
	}
	if value, isMacro := macroValue(code, written); isMacro {
		written = value
	}
	length, _ := strconv.ParseInt(written, 0, 64)
	return length
}
