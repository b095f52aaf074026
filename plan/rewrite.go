package plan

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
)

// The helpers that expressions are rewritten to call have names that no plan can spell.
const (
	fieldHelper       = "field!"
	chargeHelper      = "charge!"
	chargeAheadHelper = "charge ahead!"
)

var (
	ownFunctions = []string{"sizeof", "randint"}
	// clockFunctions would make a plan expand differently from one run to the next.
	clockFunctions = []string{"now", "date", "timezone"}
)

// rewriter changes an expression's tree so that an unknown field is an error, and the cost of every value is counted.
type rewriter struct {
	*expression
	identifiers []*ast.IdentifierNode
	declared    map[string]bool // the names after let
	called      map[ast.Node]bool
	mistake     error
}

func (r *rewriter) Visit(node *ast.Node) {
	at := (*node).Location().From
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		r.identifiers = append(r.identifiers, n)
		if !slices.Contains(ownFunctions, n.Value) {
			callHelper(node, chargeHelper, n)
		}
	case *ast.VariableDeclaratorNode:
		r.declared[n.Name] = true
	case *ast.MemberNode:
		if !n.Optional {
			callHelper(node, fieldHelper, n.Node, n.Property)
		}
	case *ast.BinaryNode, *ast.ArrayNode, *ast.MapNode, *ast.PointerNode:
		callHelper(node, chargeHelper, n)
	case *ast.PredicateNode:
		callHelper(&n.Node, chargeHelper, n.Node)
	case *ast.BuiltinNode:
		if slices.Contains(clockFunctions, n.Name) {
			r.mistake = r.pos(at).Errorf("%s() is not available, since a plan must give the same cases on every run", n.Name)
		}
		if slices.Contains(growingFunctions, n.Name) {
			r.chargeBeforeCall(node, n)
		}
		callHelper(node, chargeHelper, *node)
	case *ast.CallNode:
		r.called[n.Callee] = true
		if name := r.calleeName(n); !slices.Contains(ownFunctions, name) {
			r.mistake = r.pos(n.Callee.Location().From).Errorf("%s", Unknown("function", name, slices.Concat(ownFunctions, builtin.Names)))
		}
	}
}

// calleeName is the name of the called function, even if Visit has wrapped it in a helper.
func (r *rewriter) calleeName(call *ast.CallNode) string {
	callee := call.Callee
	if wrapped, ok := callee.(*ast.CallNode); ok && len(wrapped.Arguments) > 0 {
		callee = wrapped.Arguments[len(wrapped.Arguments)-1]
	}
	return callee.String()
}

// chargeBeforeCall stores the arguments of a function in variables, so that their cost is known before it runs.
func (r *rewriter) chargeBeforeCall(node *ast.Node, function *ast.BuiltinNode) {
	arguments := function.Arguments
	name := func(i int) string { return fmt.Sprintf("argument %d!", i) }
	function.Arguments = nil
	for i := range arguments {
		function.Arguments = append(function.Arguments, &ast.IdentifierNode{Value: name(i)})
	}
	charge := &ast.CallNode{Callee: &ast.IdentifierNode{Value: chargeAheadHelper}, Arguments: function.Arguments}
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
