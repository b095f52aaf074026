package plan

import (
	"fmt"
	"reflect"
)

// maxCost bounds one evaluation of an expression, in values handled. Eight bytes of text count as one.
const maxCost = 1_000_000

var errCostly = fmt.Errorf("the expression handles more than %d values", maxCost)

// growingFunctions can return a result as large as the product of their arguments.
var growingFunctions = []string{"repeat", "replace", "join", "uniq", "trim"}

// costMeter stops an expression that reads or makes too many values.
type costMeter struct{ left int }

// charge adds the cost of a value and returns the value. A whole float comes back as an integer.
func (m *costMeter) charge(value any) (any, error) {
	m.left -= countValues(reflect.ValueOf(value), m.left)
	if m.left < 0 {
		return nil, errCostly
	}
	if f, ok := value.(float64); ok && isWhole(f) {
		return int(f), nil
	}
	return value, nil
}

// chargeAhead adds the most that one of the growingFunctions could cost, before it runs.
func (m *costMeter) chargeAhead(arguments ...any) (any, error) {
	product := 1.0
	for _, argument := range arguments {
		switch a := argument.(type) {
		case int:
			product *= float64(max(a, 1))
		case string:
			product *= float64(max(len(a), 1))
		default:
			size := float64(countValues(reflect.ValueOf(a), m.left))
			product *= size
			if len(arguments) == 1 {
				product *= size
			}
		}
	}
	m.left -= int(min(product/8, maxCost+1))
	if m.left < 0 {
		return nil, errCostly
	}
	return true, nil
}

// countValues counts the values in v. It stops counting once there are more than most.
func countValues(v reflect.Value, most int) int {
	total := 1
	switch v.Kind() {
	case reflect.Interface:
		return countValues(v.Elem(), most)
	case reflect.String:
		total += v.Len() / 8
	case reflect.Slice, reflect.Map:
		if v.Type().Elem().Kind() == reflect.Int {
			return total + v.Len()
		}
		for _, item := range v.Seq2() {
			total += countValues(item, most-total)
			if total > most {
				break
			}
		}
	}
	return total
}
