package plan

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
)

// The helpers that expressions are rewritten to call have names that no plan can spell.
const (
	fieldHelper  = "field!"
	spendHelper  = "spend!"
	affordHelper = "afford!"
)

var (
	ownFunctions = []string{"sizeof", "randint"}
	// clockFunctions would make a plan expand differently from one run to the next.
	clockFunctions = []string{"now", "date", "timezone"}
)

// rewriter makes expr strict about fields, and passes every value through the meter.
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
		if !slices.Contains(ownFunctions, n.Value) {
			callHelper(node, spendHelper, n)
		}
	case *ast.VariableDeclaratorNode:
		r.bound[n.Name] = true
	case *ast.MemberNode:
		if !n.Optional {
			callHelper(node, fieldHelper, n.Node, n.Property)
		}
	case *ast.BinaryNode, *ast.ArrayNode, *ast.MapNode, *ast.PointerNode:
		callHelper(node, spendHelper, n)
	case *ast.PredicateNode:
		callHelper(&n.Node, spendHelper, n.Node)
	case *ast.BuiltinNode:
		if slices.Contains(clockFunctions, n.Name) {
			r.mistake = r.pos(at).Errorf("%s() is not available, since a plan must give the same cases on every run", n.Name)
		}
		if slices.Contains(amplifiers, n.Name) {
			r.amplify(node, n)
		}
		callHelper(node, spendHelper, *node)
	case *ast.CallNode:
		r.called[n.Callee] = true
		if name := r.calleeName(n); !slices.Contains(ownFunctions, name) {
			r.mistake = r.pos(n.Callee.Location().From).Errorf("%s", Unknown("function", name, slices.Concat(ownFunctions, builtin.Names)))
		}
	}
}

// calleeName sees through the call that an identifier has been wrapped in.
func (r *rewriter) calleeName(call *ast.CallNode) string {
	callee := call.Callee
	if wrapped, ok := callee.(*ast.CallNode); ok && len(wrapped.Arguments) > 0 {
		callee = wrapped.Arguments[len(wrapped.Arguments)-1]
	}
	return callee.String()
}

// amplify names the arguments of a function, so that they can be charged for before it runs.
func (r *rewriter) amplify(node *ast.Node, function *ast.BuiltinNode) {
	arguments := function.Arguments
	name := func(i int) string { return fmt.Sprintf("argument %d!", i) }
	function.Arguments = nil
	for i := range arguments {
		function.Arguments = append(function.Arguments, &ast.IdentifierNode{Value: name(i)})
	}
	charge := &ast.CallNode{Callee: &ast.IdentifierNode{Value: affordHelper}, Arguments: function.Arguments}
	charge.SetLocation(function.Location())
	var whole ast.Node = &ast.SequenceNode{Nodes: []ast.Node{charge, function}}
	for i, argument := range slices.Backward(arguments) {
		whole = &ast.VariableDeclaratorNode{Name: name(i), Value: argument, Expr: whole}
	}
	ast.Patch(node, whole)
}

func callHelper(node *ast.Node, helper string, arguments ...ast.Node) {
	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: helper}, Arguments: arguments})
}
