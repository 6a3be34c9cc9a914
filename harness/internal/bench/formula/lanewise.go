package formula

import (
	"errors"
	"reflect"
	"regexp"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Lane is the name of the component for which a formula is being evaluated.
const Lane = "lane"

var letsLane = regexp.MustCompile(`\blet\s+lane\b`)

// CompileLanewise is Compile for an expression whose value is a vector. As in OpenCL C, arithmetic on a
// buffer's vectors goes lane by lane. byLane says that the formula must be evaluated for each Lane.
func CompileLanewise(text string, scope Scope, varying ...string) (f *Formula, byLane bool, err error) {
	if letsLane.MatchString(text) {
		return nil, false, explain(text, errors.New("here lane is the vector's own, so give the let another name"))
	}
	picker := &lanePicker{scope: scope}
	f, err = compileWith(text, scope, varying, picker)
	return f, picker.picked, err
}

// A lanePicker puts x[i][lane] for x[i] wherever only a number will do.
type lanePicker struct {
	scope  Scope
	picked bool
}

func (p *lanePicker) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.UnaryNode:
		p.pick(&n.Node)
	case *ast.BinaryNode:
		p.pick(&n.Left)
		p.pick(&n.Right)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok && functions[callee.Value] != nil {
			p.pickAll(n.Arguments)
		}
	case *ast.BuiltinNode:
		if len(n.Arguments) == 0 {
			return
		}
		ofNumbers := slices.Contains([]string{"abs", "ceil", "floor", "round", "int", "float", "log2", "bitnot"}, n.Name)
		last, _ := n.Arguments[len(n.Arguments)-1].(*ast.PredicateNode)
		switch {
		case last != nil && n.Name == "sum":
			p.pick(&last.Node)
		case ofNumbers, last == nil && len(n.Arguments) > 1 && !slices.Contains([]string{"get", "take", "concat", "sort"}, n.Name):
			p.pickAll(n.Arguments)
		}
	}
}

func (p *lanePicker) pickAll(nodes []ast.Node) {
	for i := range nodes {
		p.pick(&nodes[i])
	}
}

func (p *lanePicker) pick(node *ast.Node) {
	if t := p.typeOf(*node); t != nil && t.Kind() == reflect.Array {
		ast.Patch(node, &ast.MemberNode{Node: *node, Property: &ast.IdentifierNode{Value: Lane}})
		p.picked = true
	}
}

// typeOf knows the scope's values and their elements, and is nil for anything else.
func (p *lanePicker) typeOf(node ast.Node) reflect.Type {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return reflect.TypeOf(p.scope[n.Value])
	case *ast.MemberNode:
		if t := p.typeOf(n.Node); t != nil && t.Kind() == reflect.Slice {
			return t.Elem()
		}
	}
	return nil
}
