package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"clsuite/internal/format/element"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
)

// No expression can name these, since they have a blank.
const (
	shapePrefix  = "shape of "
	indexCall    = "clamped index"
	memberCall   = "member of"
	moduloCall   = "whole modulo"
	typeSizeCall = "size of"
)

// SetShape lets at read an array as one of these dimensions, with the last running fastest.
func (s Scope) SetShape(array string, shape []int) { s[shapePrefix+array] = shape }

// addLowered declares the functions that a lowerer's calls need, and those of memoise.
func addLowered(config *conf.Config, scope Scope) {
	expr.Function(indexCall, clampedIndex, new(func(...any) int))(config)
	expr.Function(memberCall, member)(config)
	expr.Function(moduloCall, modulo, new(func(any, any) int))(config)
	expr.Function(typeSizeCall, scope.sizeOf, new(func(any) int))(config)
	expr.Function(recallCall, recall)(config)
	expr.Function(keepCall, keep)(config)
}

func callOf(node ast.Node, function string) (*ast.CallNode, bool) {
	call, ok := node.(*ast.CallNode)
	if !ok {
		return nil, false
	}
	callee, ok := call.Callee.(*ast.IdentifierNode)
	return call, ok && callee.Value == function
}

func newCall(function string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: arguments}
}

// A typeQuoter lets sizeof take a type's name without quotes.
type typeQuoter struct{ scope Scope }

func (q typeQuoter) Visit(node *ast.Node) {
	call, ok := callOf(*node, "sizeof")
	if !ok || len(call.Arguments) != 1 {
		return
	}
	if name, ok := call.Arguments[0].(*ast.IdentifierNode); ok {
		if _, known := q.scope[name.Value]; !known {
			call.Arguments[0] = &ast.StringNode{Value: name.Value}
		}
	}
}

// A lowerer rewrites what the language lacks as calls: at, sizeof, members of vectors and structs,
// and % on a whole number that is not of an integer type.
type lowerer struct {
	scope Scope
	err   error
}

func (l *lowerer) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		if n.Operator == "%" && (!l.isInteger(n.Left) || !l.isInteger(n.Right)) {
			ast.Patch(node, newCall(moduloCall, n.Left, n.Right))
		}
	case *ast.MemberNode:
		if _, named := n.Property.(*ast.StringNode); named && !n.Method && !n.Optional {
			ast.Patch(node, newCall(memberCall, n.Node, n.Property))
		}
	}
	if call, ok := callOf(*node, "sizeof"); ok {
		ast.Patch(node, newCall(typeSizeCall, call.Arguments...))
	}
	if call, ok := callOf(*node, "at"); ok {
		l.lowerAt(node, call.Arguments)
	}
}

// isInteger spares the commonest remainders the cost of a call.
func (l *lowerer) isInteger(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		_, ok := l.scope[n.Value].(int)
		return ok
	case *ast.BinaryNode:
		return slices.Contains([]string{"+", "-", "*", "%"}, n.Operator) && l.isInteger(n.Left) && l.isInteger(n.Right)
	case *ast.BuiltinNode:
		return n.Name == "int"
	}
	_, ok := node.(*ast.IntegerNode)
	return ok
}

func (l *lowerer) lowerAt(node *ast.Node, arguments []ast.Node) {
	var array *ast.IdentifierNode
	if len(arguments) > 0 {
		array, _ = arguments[0].(*ast.IdentifierNode)
	}
	if array == nil {
		l.err = errors.New("at takes a buffer's name and its indices, as in at(x, row, column)")
		return
	}
	shape, _ := l.scope[shapePrefix+array.Value].([]int)
	indices := arguments[1:]
	if len(shape) == len(indices)+1 && shape[len(indices)] == 1 {
		shape = shape[:len(indices)]
	}
	switch {
	case shape == nil:
		l.err = fmt.Errorf(`at needs the shape of %s: give it shape = ["rows", "columns"] in place of its count`, array.Value)
	case len(shape) != len(indices):
		l.err = fmt.Errorf("%s has the shape %v, so at needs %d indices and is given %d", array.Value, shape, len(shape), len(indices))
	default:
		index := newCall(indexCall, slices.Insert(indices, 0, ast.Node(&ast.ConstantNode{Value: shape}))...)
		ast.Patch(node, &ast.MemberNode{Node: array, Property: index})
	}
}

func whole(value any, user string) (int, error) {
	if integer, ok := value.(int); ok {
		return integer, nil
	}
	number, ok := value.(float64)
	if !ok {
		return 0, fmt.Errorf("%s takes numbers", user)
	}
	if number != math.Trunc(number) || math.Abs(number) > 1<<53 {
		return 0, fmt.Errorf("%s takes whole numbers, and is given %v: %s", user, number, divisionAdvice)
	}
	return int(number), nil
}

func modulo(arguments ...any) (any, error) {
	a, err := whole(arguments[0], "%")
	if err != nil {
		return nil, fmt.Errorf("%w %% c, or else fmod(a, b)", err)
	}
	b, err := whole(arguments[1], "%")
	if err != nil {
		return nil, err
	}
	if b == 0 {
		return nil, errors.New("integer divide by zero")
	}
	return a % b, nil
}

func clampedIndex(arguments ...any) (any, error) {
	index := 0
	for axis, length := range arguments[0].([]int) {
		along, err := whole(arguments[1+axis], "at")
		if err != nil {
			return nil, err
		}
		index = index*length + max(0, min(along, length-1))
	}
	return index, nil
}

func (s Scope) sizeOf(arguments ...any) (any, error) {
	value := arguments[0]
	name, isName := value.(string)
	if isName {
		value = s[name]
	}
	if t, isStruct := value.(*element.Outline); isStruct {
		return t.Size, nil
	}
	if !isName {
		return nil, errors.New("sizeof takes a type, or a parameter or a define that names one")
	}
	t, err := element.Named(name)
	if err != nil {
		return nil, err
	}
	return t.Size, nil
}
