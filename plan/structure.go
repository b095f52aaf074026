package plan

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/clplan/clplan/schema"
)

const schemaURL = "mem:///plan.schema.json"

var (
	schemaTypeNames = map[string]string{"object": "a mapping", "array": "a list"}
	compilerLock    sync.Mutex
	compiler        = sync.OnceValue(func() *jsonschema.Compiler {
		c := jsonschema.NewCompiler()
		if err := c.AddResource(schemaURL, strings.NewReader(schema.JSON())); err != nil {
			panic(err) // the schema is embedded and tested
		}
		return c
	})
)

// schemaAt returns the part of the schema that a JSON pointer names.
func schemaAt(pointer string) *jsonschema.Schema {
	compilerLock.Lock()
	defer compilerLock.Unlock()
	return compiler().MustCompile(schemaURL + "#" + strings.TrimSuffix(pointer, "/"))
}

// checkStructure finds unknown keys and misplaced lists and mappings. The
// types of scalars and missing keys are judged later, once $ is expanded.
func checkStructure(root Value) error {
	// The validator takes far more memory than the plan, so it gets a long list in parts.
	const longestList = 1000
	var mistakes []error
	root.items = slices.Clone(root.items)
	for i, section := range root.items {
		if section.kind != list || len(section.items) <= longestList {
			continue
		}
		for part := range slices.Chunk(section.items, longestList) {
			alone := Value{kind: mapping, pos: root.pos, keys: root.keys[i : i+1], items: []Value{{kind: list, pos: section.pos, items: part}}}
			mistakes = append(mistakes, validate(alone))
		}
		root.items[i].items = nil
	}
	return errors.Join(append(mistakes, validate(root))...)
}

func validate(root Value) error {
	failure, failed := errors.AsType[*jsonschema.ValidationError](schemaAt("").Validate(root.outline()))
	if !failed {
		return nil
	}
	return errors.Join(schemaMistakes(root, failure)...)
}

// outline is the value as the validator takes it, with every scalar a string.
func (v Value) outline() any {
	switch v.kind {
	case null:
		return nil
	case list, mapping:
		return v.collection(Value.outline)
	default:
		return v.written
	}
}

func schemaMistakes(root Value, failure *jsonschema.ValidationError) []error {
	var mistakes []error
	for _, cause := range failure.Causes {
		mistakes = append(mistakes, schemaMistakes(root, cause)...)
	}
	_, pointer, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#")
	owner, keyword := path.Split(pointer)
	switch keyword {
	case "type":
		wanted := schemaTypeNames[schemaAt(owner).Types[0]]
		mistakes = append(mistakes, root.at(failure.InstanceLocation).expected(wanted))
	case "additionalProperties":
		mistakes = append(mistakes, unknownKeys(root.at(failure.InstanceLocation), owner)...)
	}
	return mistakes
}

func unknownKeys(v Value, pointer string) []error {
	known := schemaAt(pointer).Properties
	var mistakes []error
	for _, key := range v.keys {
		if known[key.written] == nil && len(mistakes) < maxMistakes {
			mistakes = append(mistakes, key.Errorf("%s", explainKey(key.written, v, pointer)))
		}
	}
	return mistakes
}

// at follows a JSON pointer from the validator.
func (v Value) at(pointer string) Value {
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for _, token := range strings.Split(pointer, "/")[1:] {
		if index, err := strconv.Atoi(token); err == nil && v.kind == list {
			v = v.items[index]
		} else if name, err := url.PathUnescape(token); err == nil {
			v = v.Field(unescape.Replace(name))
		}
	}
	return v
}
