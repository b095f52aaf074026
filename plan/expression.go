package plan

import (
	"errors"
	"reflect"

	"github.com/expr-lang/expr/ast"
	exprcompiler "github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

const maxExpressionBytes = 4096

// expression is the inside of a $(...), compiled once for all cases.
type expression struct {
	program    *vm.Program
	names      []reference
	scalar     Value
	start, end int // within the scalar's text
}

func compileExpression(scalar Value, start, end int) (*expression, error) {
	e := &expression{scalar: scalar, start: start, end: end}
	if end-start > maxExpressionBytes {
		return nil, e.pos(0).Errorf("an expression may be at most %d bytes long", maxExpressionBytes)
	}
	tree, err := parser.Parse(scalar.written[start:end])
	if err != nil {
		return nil, e.mistake(err)
	}
	r := rewriter{expression: e, declared: map[string]bool{}, called: map[ast.Node]bool{}}
	ast.Walk(&tree.Node, &r)
	for _, id := range r.identifiers {
		if !r.declared[id.Value] && !r.called[id] {
			e.names = append(e.names, reference{id.Value, e.pos(id.Location().From)})
		}
	}
	if r.mistake != nil {
		return nil, r.mistake
	}
	e.program, err = exprcompiler.Compile(tree, nil)
	if err != nil {
		return nil, e.mistake(err)
	}
	return e, nil
}

// pos is the position of the expression's n-th character.
func (e *expression) pos(n int) Pos {
	characters := []rune(e.scalar.written[e.start:e.end])
	return e.scalar.within(e.start + len(string(characters[:min(max(n, 0), len(characters))])))
}

func (e *expression) mistake(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return e.pos(located.From).Errorf("%s", located.Message)
	}
	return e.pos(0).Errorf("%v", err)
}

func (e *expression) evaluate(s *Scope) (Value, error) {
	for _, used := range e.names {
		value, err := s.lookup(used)
		if err != nil {
			return Value{}, err
		}
		if _, known := s.environment[used.name]; !known {
			s.environment[used.name] = value.native()
		}
	}
	s.meter.left = maxCost
	result, err := vm.Run(e.program, s.environment)
	if err != nil {
		return Value{}, e.mistake(err)
	}
	budget := maxNodes
	return fromNative(reflect.ValueOf(result), e.scalar.pos, &budget)
}
