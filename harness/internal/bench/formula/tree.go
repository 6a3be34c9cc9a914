package formula

import (
	"reflect"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// names is what a part of an expression mentions.
type names struct{ values, functions, declared []string }

func survey(node ast.Node) *names {
	found := &names{}
	ast.Walk(&node, found)
	return found
}

// Visit sees each node after its children.
func (n *names) Visit(node *ast.Node) {
	switch node := (*node).(type) {
	case *ast.IdentifierNode:
		n.values = append(n.values, node.Value)
	case *ast.VariableDeclaratorNode:
		n.declared = append(n.declared, node.Name)
	case *ast.BuiltinNode:
		n.functions = append(n.functions, node.Name)
	case *ast.CallNode:
		if callee, ok := node.Callee.(*ast.IdentifierNode); ok {
			n.functions = append(n.functions, callee.Value)
			at := slices.Index(n.values, callee.Value)
			n.values = slices.Delete(n.values, at, at+1)
		}
	}
}

// free returns the values that the part does not itself declare with let.
func (n *names) free() []string {
	values := slices.Compact(slices.Sorted(slices.Values(n.values)))
	return slices.DeleteFunc(values, func(name string) bool { return slices.Contains(n.declared, name) })
}

// unalias gives "in" its own name back, once the parser is done.
type unalias struct{}

func (unalias) Visit(node *ast.Node) {
	if name, ok := (*node).(*ast.IdentifierNode); ok && name.Value == inAlias {
		name.Value = "in"
	}
}

// A hoister replaces each built-in call that reads nothing varying by its value. Without that,
// x[i] / sum(x) would take quadratic time.
type hoister struct {
	scope   Scope
	varying []string
}

func (h hoister) Visit(node *ast.Node) {
	call, ok := (*node).(*ast.BuiltinNode)
	if !ok || slices.ContainsFunc(survey(call).free(), func(name string) bool { return slices.Contains(h.varying, name) }) {
		return
	}
	// A call that needs an enclosing let or # does not compile alone, and so stays. So does one
	// that fails, since it may lie in a branch that is never taken.
	if f, err := compile(call, h.scope); err == nil {
		if value, err := f.run(); err == nil {
			ast.Patch(node, &ast.ConstantNode{Value: value})
		}
	}
}

// memoryBudget is how many elements one evaluation may allocate, for ranges and the like: enough
// to go over each buffer a few times.
func memoryBudget(scope Scope) uint {
	const base, passes = 1 << 20, 4
	budget := base
	for _, value := range scope {
		if slice := reflect.ValueOf(value); slice.Kind() == reflect.Slice {
			budget += passes * slice.Len()
		}
	}
	return uint(budget)
}
