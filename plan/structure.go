package plan

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/clplan/clplan/schema"
)

// shape is a part of the schema, with the few keywords that it uses to place keys, lists and mappings.
// A general validator takes longer to start than a short plan takes to run. A test holds the two to the same verdicts.
type shape struct {
	Ref                  string `json:"$ref"`
	Type                 []string
	AdditionalProperties *bool
	Properties           map[string]*shape
	Items                *shape
	Definitions          map[string]*shape
	// parent has this shape as its property name. It is nil for the plan, a step and the items of a list.
	parent *shape
	name   string
}

var planShape = sync.OnceValue(func() *shape {
	root := &shape{}
	if err := json.Unmarshal([]byte(schema.JSON()), root); err != nil {
		panic(err) // the schema is embedded and tested
	}
	root.link()
	root.Definitions["step"].link()
	return root
})

func stepShape() *shape { return planShape().Definitions["step"] }

func (s *shape) link() {
	for name, property := range s.Properties {
		property.parent = s
		property.name = name
		property.link()
	}
	if s.Items != nil {
		s.Items.link()
	}
}

var (
	schemaTypes     = [mapping + 1]string{null: "null", list: "array", mapping: "object"}
	schemaTypeNames = map[string]string{"object": "a mapping", "array": "a list"}
)

// checkStructure finds unknown keys and misplaced lists and mappings. The
// types of scalars and missing keys are judged later, once $ is expanded.
func checkStructure(root Value) error { return errors.Join(planShape().check(&root, nil)...) }

// check adds the mistakes in a value to those so far.
func (s *shape) check(v *Value, mistakes []error) []error {
	if s.Ref != "" { // only steps are referred to
		s = stepShape()
	}
	switch {
	case s.Type != nil && !slices.Contains(s.Type, schemaTypes[v.kind]):
		return append(mistakes, v.expected(schemaTypeNames[s.Type[0]]))
	case v.kind == list && s.Items != nil:
		for i := range v.items {
			mistakes = s.Items.check(&v.items[i], mistakes)
		}
	case v.kind == mapping && s.Properties != nil:
		mistakes = append(mistakes, s.unknownKeys(v)...)
		for i := range v.keys {
			if property := s.Properties[v.keys[i].written]; property != nil {
				mistakes = property.check(&v.items[i], mistakes)
			}
		}
	}
	return mistakes
}

func (s *shape) unknownKeys(v *Value) []error {
	if s.AdditionalProperties == nil || *s.AdditionalProperties {
		return nil
	}
	var mistakes []error
	for i := range v.keys {
		key := &v.keys[i]
		if s.Properties[key.written] == nil && len(mistakes) < maxMistakes {
			mistakes = append(mistakes, key.Errorf("%s", s.explainKey(key.written, *v)))
		}
	}
	return mistakes
}
