package plan

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// newEnvironment holds the functions that expressions call. Each name is added when an expression first uses it.
func newEnvironment(s *Scope) map[string]any {
	return map[string]any{
		fieldHelper:       strictField,
		chargeHelper:      s.meter.charge,
		chargeAheadHelper: s.meter.chargeAhead,
		"sizeof": func(args ...any) (any, error) {
			if len(args) != 1 {
				return nil, errors.New("sizeof takes one format or type")
			}
			size, err := s.facts.Sizeof(scalar(fmt.Sprint(args[0]), Pos{}))
			if mistakes := Mistakes(err); mistakes != nil {
				return nil, errors.New(mistakes[0].Message)
			}
			return int(size), err
		},
		"randint": func(args ...any) (any, error) {
			if len(args) == 2 {
				low, lowOK := args[0].(int)
				high, highOK := args[1].(int)
				if lowOK && highOK && low <= high {
					s.usage.noteRandom()
					return low + int(s.random.Uint64N(max(uint64(high-low)+1, uint64(high-low)))), nil
				}
			}
			return nil, errors.New("randint takes two whole numbers, the smaller first")
		},
	}
}

// strictField is owner.key or owner[key]. Unlike expr's own, it refuses a key that is not there.
func strictField(owner, key any) (any, error) {
	if fields, ok := owner.(map[string]any); ok {
		name := fmt.Sprint(key)
		if value, found := fields[name]; found {
			return value, nil
		}
		return nil, errors.New(Unknown("field name", name, slices.Collect(maps.Keys(fields))))
	}
	items := reflect.ValueOf(owner)
	index, isIndex := key.(int)
	switch {
	case !isIndex:
		return nil, fmt.Errorf("%v has no field %v", owner, key)
	case items.Kind() != reflect.Slice:
		return nil, fmt.Errorf("expected a list such as [1, 2], found %v", owner)
	case index >= items.Len() || index < -items.Len():
		return nil, fmt.Errorf("a list of %d has no item %d", items.Len(), index)
	}
	return items.Index((index + items.Len()) % items.Len()).Interface(), nil
}
