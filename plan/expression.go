package plan

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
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

// The helpers that expressions are rewritten to call have names that no plan can spell.
const (
	fieldHelper = "field!"
	wholeHelper = "whole!"
)

var (
	ownFunctions = []string{"sizeof", "randint"}
	// clockFunctions would make a plan expand differently from one run to the next.
	clockFunctions = []string{"now", "date", "timezone"}
)

func compileExpression(scalar Value, start, end int) (*expression, error) {
	e := &expression{scalar: scalar, start: start, end: end}
	if end-start > maxExpressionBytes {
		return nil, e.pos(0).Errorf("an expression may be at most %d bytes long", maxExpressionBytes)
	}
	tree, err := parser.Parse(scalar.written[start:end])
	if err != nil {
		return nil, e.mistake(err)
	}
	r := rewriter{expression: e, bound: map[string]bool{}, called: map[ast.Node]bool{}}
	ast.Walk(&tree.Node, &r)
	for _, id := range r.identifiers {
		if !r.bound[id.Value] && !r.called[id] {
			e.names = append(e.names, reference{id.Value, e.pos(id.Location().From)})
		}
	}
	if r.mistake != nil {
		return nil, r.mistake
	}
	if e.program, err = exprcompiler.Compile(tree, nil); err != nil {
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

// rewriter makes expr strict about fields, and makes whole results of division integers.
type rewriter struct {
	*expression
	identifiers []*ast.IdentifierNode
	bound       map[string]bool
	called      map[ast.Node]bool
	mistake     error
}

func (r *rewriter) Visit(node *ast.Node) {
	at := (*node).Location().From
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		r.identifiers = append(r.identifiers, n)
	case *ast.VariableDeclaratorNode:
		r.bound[n.Name] = true
	case *ast.MemberNode:
		if !n.Optional {
			callHelper(node, fieldHelper, n.Node, n.Property)
		}
	case *ast.BinaryNode:
		if slices.Contains([]string{"/", "*", "**", "^"}, n.Operator) {
			callHelper(node, wholeHelper, n)
		}
	case *ast.BuiltinNode:
		if slices.Contains(clockFunctions, n.Name) {
			r.mistake = r.pos(at).Errorf("%s() is not available, since a plan must give the same cases on every run", n.Name)
		} else if slices.Contains([]string{"ceil", "floor", "round"}, n.Name) {
			callHelper(node, wholeHelper, n)
		}
	case *ast.CallNode:
		r.called[n.Callee] = true
		if name := n.Callee.String(); !slices.Contains(ownFunctions, name) {
			r.mistake = r.pos(n.Callee.Location().From).Errorf("%s", Unknown("function", name, slices.Concat(ownFunctions, builtin.Names)))
		}
	}
}

func callHelper(node *ast.Node, helper string, arguments ...ast.Node) {
	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: helper}, Arguments: arguments})
}

// newEnvironment holds the functions that expressions call. Names join it as they are first used.
func newEnvironment(s *Scope) map[string]any {
	return map[string]any{
		fieldHelper: strictField,
		wholeHelper: func(n any) any {
			if f, ok := n.(float64); ok && isWhole(f) {
				return int(f)
			}
			return n
		},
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
					return low + int(s.random.Uint64N(max(uint64(high-low)+1, uint64(high-low)))), nil
				}
			}
			return nil, errors.New("randint takes two whole numbers, the smaller first")
		},
	}
}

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
	result, err := vm.Run(e.program, s.environment)
	if err != nil {
		return Value{}, e.mistake(err)
	}
	budget := maxNodes
	return fromNative(reflect.ValueOf(result), e.scalar.pos, &budget)
}
