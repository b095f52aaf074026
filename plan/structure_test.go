package plan

import (
	"errors"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/clplan/clplan/schema"
)

// randomValue mostly follows a shape, so that it reaches every part of the schema.
func randomValue(random *rand.Rand, s *shape, depth int) Value {
	if s == nil {
		s = &shape{}
	} else if s.Ref != "" {
		s = stepShape()
	}
	of := []kind{null, text, list, mapping}[random.IntN(4)]
	switch followsShape := random.IntN(10) > 0; {
	case depth == 0:
		of = text
	case followsShape && s.Items != nil:
		of = list
	case followsShape && s.Properties != nil:
		of = mapping
	}
	v := Value{kind: of}
	keys := append(slices.Sorted(maps.Keys(s.Properties)), "unknown")
	for _, at := range random.Perm(len(keys))[:min(len(keys), 3)] {
		switch of {
		case list:
			v.items = append(v.items, randomValue(random, s.Items, depth-1))
		case mapping:
			v.keys = append(v.keys, scalar(keys[at], Pos{}))
			v.items = append(v.items, randomValue(random, s.Properties[keys[at]], depth-1))
		}
	}
	return v
}

// countComplaints leaves out missing keys, which are judged once $ is expanded.
func countComplaints(failure *jsonschema.ValidationError) (count int) {
	if failure.Causes == nil && path.Base(failure.KeywordLocation) != "required" {
		return 1
	}
	for _, cause := range failure.Causes {
		count += countComplaints(cause)
	}
	return count
}

// Editors use a general validator on the same schema. This fails too if the schema gains a keyword that shape lacks.
func TestStructureAgreesWithAValidator(t *testing.T) {
	validator := jsonschema.MustCompileString("plan.schema.json", schema.JSON())
	random := rand.New(rand.NewPCG(1, 1))
	mistakes := 0
	for range 5000 {
		v := randomValue(random, planShape(), 8)
		want := 0
		if failure, failed := errors.AsType[*jsonschema.ValidationError](validator.Validate(v.native())); failed {
			want = countComplaints(failure)
		}
		got := allMistakes(checkStructure(v))
		if len(got) != want {
			t.Fatalf("the validator has %d complaints about %v, and clplan has %v", want, v.native(), got)
		}
		mistakes += want
	}
	if mistakes < 500 {
		t.Errorf("only %d mistakes were compared", mistakes)
	}
}
