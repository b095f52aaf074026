package plan

import (
	"errors"
	"io"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/clplan/clplan/internal/lazy"
)

// Limits on one YAML document. maxNodes is for the values that aliases, params and expressions make,
// which cost no text. A recording writes its values out, and may have more.
const (
	maxWrittenNodes = 3_000_000
	maxNodes        = 200_000
	maxDepth        = 64
)

// parse reads one YAML document. With errors in single values it still returns the rest.
func parse(src *source) (Value, error) {
	// Estimate the number of values first, since the parser keeps them all in memory before the walker can count them.
	separators := 0
	for n, line := range src.lines {
		separators += 1 + strings.Count(line, ",") + strings.Count(line, ":") + strings.Count(line, "[")
		if separators > maxWrittenNodes {
			return Value{}, Pos{src, n + 1, 1}.Errorf("more than %d values, lines and commas", maxWrittenNodes)
		}
	}
	documents, err := decode(src.lines)
	switch {
	case err != nil:
		return Value{}, syntaxError(src, err)
	case len(documents) == 0:
		return Value{pos: Pos{src, 1, 1}}, nil
	case len(documents) > 1:
		return Value{}, Pos{src, documents[1].Line, documents[1].Column}.Errorf("a second YAML document starts here; a file holds one plan")
	}
	w := walker{source: src}
	root := w.value(documents[0], 0)
	if w.limitError != nil {
		return Value{}, w.limitError
	}
	return root, errors.Join(w.mistakes...)
}

// decode returns the documents that are not empty.
func decode(lines []string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n")))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			documents = append(documents, root)
		}
	}
}

const noBreakSpace = "a no-break space, as left by copying from a web page; use ordinary spaces"

var (
	parserPrefix   = lazy.NewRegexp(`^yaml: (line \d+: )?`)
	bareExpression = lazy.NewRegexp(`(^|[^"'$])(\$\()`)
)

// syntaxError finds the first line at which the parser fails in this way,
// because the parser itself names the line on which the enclosing block began.
func syntaxError(src *source, cause error) error {
	line := 1 + sort.Search(len(src.lines)-1, func(last int) bool {
		_, err := decode(append(src.lines[:last+1:last+1], ""))
		return err != nil && err.Error() == cause.Error()
	})
	written := src.line(line)
	at := func(offset int) Pos { return Pos{src, line, len([]rune(written[:offset])) + 1} }
	indent := len(written) - len(strings.TrimLeft(written, " \t\u00a0"))
	problem := parserPrefix.ReplaceAllString(cause.Error(), "")
	if tab := strings.IndexByte(written[:indent], '\t'); tab >= 0 {
		return at(tab).Errorf("a tab in the indentation; YAML allows only spaces there")
	}
	// The parser notices these two mistakes only on a later line.
	for n, earlier := range src.lines[:line] {
		code, _, _ := strings.Cut(earlier, "#")
		if before, _, found := strings.Cut(code, "\u00a0"); found {
			return Pos{src, n + 1, len([]rune(before)) + 1}.Errorf(noBreakSpace)
		}
		if strings.HasPrefix(code, "```") {
			return Pos{src, n + 1, 1}.Errorf("a Markdown fence, as left by copying from a ticket; remove the ``` lines")
		}
	}
	if bare := bareExpression.FindStringSubmatchIndex(written); bare != nil {
		return at(bare[4]).Errorf(`invalid YAML (%s); quote the expression: "$(...)"`, problem)
	}
	if hint := indentationHint(src, line); hint != "" {
		return at(indent).Errorf("invalid YAML: %s", hint)
	}
	return at(indent).Errorf("invalid YAML: %s; check the indentation, brackets and quotes", problem)
}

// walker turns the parser's nodes into Values. The parser lets through
// duplicate keys, aliases to themselves and alias bombs, so the walker refuses them.
type walker struct {
	source *source
	// aliased counts the values that aliases have made, and aliasDepth the aliases that are being expanded.
	aliased, aliasDepth int
	// anchorDepth counts the anchors around the current node.
	anchorDepth int
	limitError  error
	mistakes    []error
}

func (w *walker) value(node *yaml.Node, depth int) Value {
	pos := Pos{w.source, node.Line, node.Column}
	if w.aliasDepth > 0 {
		w.aliased++
	}
	switch {
	case w.limitError != nil:
		return Value{}
	case depth > maxDepth:
		w.limitError = pos.Errorf("nested more than %d deep; does an alias refer to itself?", maxDepth)
		return Value{}
	case w.aliased > maxNodes:
		w.limitError = pos.Errorf("more than %d values, with aliases expanded", maxNodes)
		return Value{}
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		w.mistakes = append(w.mistakes, pos.Errorf(`YAML reads %s as a tag; quote it, as in "$(!x)"`, node.Tag))
		return Value{pos: pos}
	}
	if node.Anchor != "" {
		w.anchorDepth++
		defer func() { w.anchorDepth-- }()
	}
	switch node.Kind {
	case yaml.AliasNode:
		w.aliasDepth++
		defer func() { w.aliasDepth-- }()
		return w.value(node.Alias, depth+1)
	case yaml.MappingNode:
		return w.mapping(node, pos, depth)
	case yaml.SequenceNode:
		v := Value{kind: list, pos: pos, items: make([]Value, len(node.Content))}
		for i, item := range node.Content {
			v.items[i] = w.value(item, depth+1)
			if w.anchorDepth == 0 { // no alias can lead here again, so a long plan need not be in memory twice
				node.Content[i] = nil
			}
		}
		return v
	default:
		if node.Tag == "!!null" {
			return Value{pos: pos}
		}
		return scalar(node.Value, pos)
	}
}

func (w *walker) mapping(node *yaml.Node, pos Pos, depth int) Value {
	pairs := len(node.Content) / 2
	v := Value{kind: mapping, pos: pos, keys: make([]Value, 0, pairs), items: make([]Value, 0, pairs)}
	var merged []Value
	lines := map[string]int{}
	add := func(key, value Value) {
		lines[key.written] = key.pos.Line
		v.keys = append(v.keys, key)
		v.items = append(v.items, value)
	}
	for i := 0; i < len(node.Content); i += 2 {
		key := w.value(node.Content[i], depth+1)
		value := w.value(node.Content[i+1], depth+1)
		_, notText := key.Text()
		first, duplicate := lines[key.written]
		switch {
		case node.Content[i].Tag == "!!merge":
			merged = append(merged, value.Items()...)
		case notText != nil:
			w.mistakes = append(w.mistakes, key.expected("a key"))
		case strings.ContainsRune(key.written, '\u00a0'):
			w.mistakes = append(w.mistakes, key.Errorf(noBreakSpace))
		case duplicate:
			w.mistakes = append(w.mistakes, key.Errorf("duplicate key %q; it is first given on line %d", key.written, first))
		default:
			add(key, value)
		}
	}
	for _, defaults := range merged {
		if defaults.kind != mapping {
			w.mistakes = append(w.mistakes, defaults.expected("a mapping to merge"))
		}
		for key, value := range defaults.Fields() {
			if _, given := lines[key.written]; !given {
				add(key, value)
			}
		}
	}
	return v
}
