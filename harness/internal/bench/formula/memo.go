package formula

import (
	"math"
	"reflect"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// No expression can name these, since they have a blank.
const (
	memosName  = "memos of calls"
	placesName = "places of an element"
	recallCall = "recall result"
	keepCall   = "keep result"
)

const (
	// maxKeys is the most values that a call may depend on and still be remembered.
	maxKeys = 6
	// memoBudget bounds what one call's results hold, in numbers. Each result also counts as entryCost.
	memoBudget, entryCost = 1 << 20, 8
)

// memoise makes each call over an array remember its results, by the changing values that it reads. So the sum
// of a row or a column is computed once, and not again for each of its elements.
func memoise(root *ast.Node, scope Scope, varying []string) {
	// A loop's buffers change in place, which no key would show.
	if len(varying) == 0 || slices.ContainsFunc(varying, func(name string) bool { return isArray(scope[name]) }) {
		return
	}
	changing, keys := slices.Concat(varying, survey(*root).declared), map[ast.Node][]ast.Node{}
	ast.Walk(root, visitor(func(node *ast.Node) {
		if call := costlyPart(*node); call != nil && !needsOuterElement(call) {
			if found := keysOf(call, scope, changing); len(found) <= maxKeys && !nameOneElement(found, scope) {
				keys[call] = found
			}
		}
	}))
	calls := 0
	ast.Walk(root, visitor(func(node *ast.Node) {
		found, remembered := keys[*node]
		if !remembered {
			return
		}
		memo := func(last ...ast.Node) []ast.Node {
			return append([]ast.Node{&ast.IdentifierNode{Value: memosName}, &ast.IntegerNode{Value: calls}}, last...)
		}
		recalled, kept := newCall(recallCall, memo(found...)...), newCall(keepCall, memo(*node)...)
		ast.Patch(node, &ast.BinaryNode{Operator: "??", Left: recalled, Right: kept})
		calls++
	}))
}

// SetPlaces gives the sets of names that each tell one element from all others. A call that reads a whole set, as
// a stencil does, has no result worth remembering.
func (s Scope) SetPlaces(places ...[]string) { s[placesName] = places }

func nameOneElement(keys []ast.Node, scope Scope) bool {
	isMissing := func(name string) bool {
		return !slices.ContainsFunc(keys, func(key ast.Node) bool { return key.String() == name })
	}
	places, _ := scope[placesName].([][]string)
	return slices.ContainsFunc(places, func(place []string) bool { return !slices.ContainsFunc(place, isMissing) })
}

type visitor func(*ast.Node)

func (visit visitor) Visit(node *ast.Node) { visit(node) }

func isArray(value any) bool { return reflect.ValueOf(value).Kind() == reflect.Slice }

// costlyPart returns a call that goes over an array, the range that a let names, or nil. The calls that read
// such a range know it by its address, so it must not be built anew each time.
func costlyPart(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.BuiltinNode:
		if slices.Contains(arrayPasses, n.Name) || len(n.Arguments) == 1 && (n.Name == "min" || n.Name == "max") {
			return n
		}
	case *ast.VariableDeclaratorNode:
		if value, ok := n.Value.(*ast.BinaryNode); ok && value.Operator == ".." {
			return value
		}
	}
	return nil
}

// needsOuterElement reports whether a call reads the # of a call around it.
func needsOuterElement(call ast.Node) bool {
	unbound := map[ast.Node]bool{}
	ast.Walk(&call, visitor(func(node *ast.Node) {
		switch (*node).(type) {
		case *ast.PointerNode:
			unbound[*node] = true
		case *ast.PredicateNode:
			ast.Walk(node, visitor(func(inner *ast.Node) { delete(unbound, *inner) }))
		}
	}))
	return len(unbound) > 0
}

// keysOf returns the largest pieces of plain arithmetic through which a call reads changing names. In
// sum(0..n-1, x[int(i / n) * n + #]) that is int(i / n) * n, which changes far less often than i.
func keysOf(call ast.Node, scope Scope, changing []string) []ast.Node {
	own := survey(call).declared
	// plain holds the nodes that can be evaluated ahead of the call, and whether they change.
	plain := map[ast.Node]bool{}
	var keys []ast.Node
	ast.Walk(&call, visitor(func(at *ast.Node) {
		node := *at
		name, isName := node.(*ast.IdentifierNode)
		operands, safe := operandsOf(node, scope, changing)
		if !safe || isName && slices.Contains(own, name.Value) {
			return
		}
		changes := isName && slices.Contains(changing, name.Value)
		for _, operand := range operands {
			operandChanges, isPlain := plain[operand]
			if !isPlain {
				return
			}
			changes = changes || operandChanges
		}
		if plain[node] = changes; changes {
			keys = append(slices.DeleteFunc(keys, func(key ast.Node) bool { return slices.Contains(operands, key) }), node)
		}
	}))
	var distinct []ast.Node
	for _, key := range keys {
		if !slices.ContainsFunc(distinct, func(other ast.Node) bool { return other.String() == key.String() }) {
			distinct = append(distinct, key)
		}
	}
	return distinct
}

// operandsOf returns the operands of an operation that cannot fail. A key must be of those, because it is
// evaluated even where it comes from a branch that the call does not take.
func operandsOf(node ast.Node, scope Scope, changing []string) (operands []ast.Node, safe bool) {
	switch n := node.(type) {
	case *ast.IdentifierNode, *ast.IntegerNode, *ast.FloatNode:
		return nil, true
	case *ast.BuiltinNode:
		return n.Arguments, n.Name == "int" || n.Name == "floor"
	case *ast.BinaryNode:
		var divisor int
		if literal, ok := n.Right.(*ast.IntegerNode); ok {
			divisor = literal.Value
		} else if name, ok := n.Right.(*ast.IdentifierNode); ok && !slices.Contains(changing, name.Value) {
			divisor, _ = scope[name.Value].(int)
		}
		safe = slices.Contains([]string{"+", "-", "*", "/"}, n.Operator) || n.Operator == "%" && divisor != 0
		return []ast.Node{n.Left, n.Right}, safe
	}
	return nil, false
}

// memos holds what a Formula's calls have given, by each call's number.
type memos struct{ ofCall []*memo }

type memoKey [maxKeys]any

type memo struct {
	results map[memoKey]any
	held    int
	// pending is the key of the result that is being computed, and pendingSize what its arrays hold.
	pending     memoKey
	pendingSize int
	// off is set for a call whose keys do not come again.
	recalled, off bool
}

// Floats are compared by their bits, so that a NaN is found again, and arrays by their place in memory.
type (
	floatBits uint64
	arrayKey  struct {
		start  any
		length int
	}
)

func memoOf(arguments []any) *memo {
	all, call := arguments[0].(*memos), arguments[1].(int)
	for len(all.ofCall) <= call {
		all.ofCall = append(all.ofCall, &memo{results: map[memoKey]any{}})
	}
	return all.ofCall[call]
}

// recall returns the result for some keys, or nil. keep then gets the result.
func recall(arguments ...any) (any, error) {
	m := memoOf(arguments)
	if m.off {
		return nil, nil
	}
	m.pendingSize = 0
	for i, key := range arguments[2:] {
		switch value := key.(type) {
		case int, bool:
			m.pending[i] = key
		case float64:
			m.pending[i] = floatBits(math.Float64bits(value))
		default:
			if m.off = !isArray(key); m.off {
				return nil, nil
			}
			array := reflect.ValueOf(key)
			m.pending[i], m.pendingSize = arrayKey{array.UnsafePointer(), array.Len()}, m.pendingSize+array.Len()
		}
	}
	result, found := m.results[m.pending]
	m.recalled = m.recalled || found
	return result, nil
}

func keep(arguments ...any) (any, error) {
	m, result := memoOf(arguments), arguments[2]
	if m.held > memoBudget {
		clear(m.results)
		m.held, m.off, m.recalled = 0, !m.recalled, false
	}
	if m.off {
		return result, nil
	}
	m.results[m.pending], m.held = result, m.held+entryCost+m.pendingSize
	if isArray(result) {
		m.held += reflect.ValueOf(result).Len()
	}
	return result, nil
}
