package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// native converts the value to the plain Go types that expressions work on.
func (v Value) native() any {
	switch v.kind {
	case null:
		return nil
	case boolean:
		return v.integer != 0
	case integer:
		return int(v.integer)
	case float:
		return v.float
	case text:
		return v.written
	default:
		return v.collection()
	}
}

// collection is a list as a slice or a mapping as a map, with each item converted.
func (v Value) collection() any {
	if v.kind == list {
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.native()
		}
		return items
	}
	fields := make(map[string]any, len(v.items))
	for key, value := range v.Fields() {
		fields[key.written] = value.native()
	}
	return fields
}

// fromNative turns an expression's result into a Value of at most budget nodes.
func fromNative(result reflect.Value, pos Pos, budget *int) (Value, error) {
	*budget--
	if *budget < 0 {
		return Value{}, pos.Errorf("the result has more than %d values", maxNodes)
	}
	switch {
	case !result.IsValid():
		return Value{pos: pos}, nil
	case result.Kind() == reflect.Interface:
		return fromNative(result.Elem(), pos, budget)
	case result.Kind() == reflect.Bool:
		return boolValue(result.Bool(), pos), nil
	case result.CanInt():
		return intValue(result.Int(), pos), nil
	case result.CanFloat():
		return floatValue(result.Float(), pos), nil
	case result.Kind() == reflect.String:
		return scalar(result.String(), pos), nil
	}
	v := Value{kind: list, pos: pos}
	var items []reflect.Value
	switch result.Kind() {
	case reflect.Slice, reflect.Array:
		for _, item := range result.Seq2() {
			items = append(items, item)
		}
	case reflect.Map:
		v.kind = mapping
		byText := func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
		for _, key := range slices.SortedFunc(slices.Values(result.MapKeys()), byText) {
			v.keys = append(v.keys, scalar(fmt.Sprint(key), pos))
			items = append(items, result.MapIndex(key))
		}
	default:
		return Value{}, pos.Errorf("the result is not a number, text, a list or a mapping")
	}
	for _, item := range items {
		converted, err := fromNative(item, pos, budget)
		if err != nil {
			return Value{}, err
		}
		v.items = append(v.items, converted)
	}
	return v, nil
}
