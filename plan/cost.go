package plan

import (
	"fmt"
	"reflect"
)

// maxCost bounds one evaluation of an expression, in values handled. Eight bytes of text count as one.
const maxCost = 1_000_000

var errCostly = fmt.Errorf("the expression handles more than %d values", maxCost)

// amplifiers are the functions whose result can be as large as the product of their arguments.
var amplifiers = []string{"repeat", "replace", "join", "uniq", "trim"}

// meter charges an expression for each value that it reads or makes.
type meter struct{ left int }

// spend passes a value through, as an integer if it is a whole float.
func (m *meter) spend(value any) (any, error) {
	if m.left -= weigh(reflect.ValueOf(value), m.left); m.left < 0 {
		return nil, errCostly
	}
	if f, ok := value.(float64); ok && isWhole(f) {
		return int(f), nil
	}
	return value, nil
}

// afford charges an amplifier before it runs.
func (m *meter) afford(arguments ...any) (any, error) {
	product := 1.0
	for _, argument := range arguments {
		switch a := argument.(type) {
		case int:
			product *= float64(max(a, 1))
		case string:
			product *= float64(max(len(a), 1))
		default:
			size := float64(weigh(reflect.ValueOf(a), m.left))
			if product *= size; len(arguments) == 1 {
				product *= size
			}
		}
	}
	if m.left -= int(min(product/8, maxCost+1)); m.left < 0 {
		return nil, errCostly
	}
	return true, nil
}

// weigh counts the values in v, and gives up once they are past most.
func weigh(v reflect.Value, most int) int {
	total := 1
	switch v.Kind() {
	case reflect.Interface:
		return weigh(v.Elem(), most)
	case reflect.String:
		total += v.Len() / 8
	case reflect.Slice, reflect.Map:
		if v.Type().Elem().Kind() == reflect.Int {
			return total + v.Len()
		}
		for _, item := range v.Seq2() {
			if total += weigh(item, most-total); total > most {
				break
			}
		}
	default:
	}
	return total
}
