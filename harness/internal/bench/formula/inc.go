package formula

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clsuite/internal/format/scalar"

	"github.com/expr-lang/expr/ast"
)

// InC writes an expression of numbers and conditions in C, on doubles. A name in variables is written by
// its function, which gets the index that follows the name, or "". Any other name is a constant of the scope.
func InC(text string, scope Scope, variables map[string]func(index string) string) (string, error) {
	tree, err := parse(text, scope)
	if err != nil {
		return "", explain(text, err)
	}
	t := &translator{scope: scope, variables: variables}
	written := t.write(tree.Node)
	return written, t.err
}

type translator struct {
	scope     Scope
	variables map[string]func(string) string
	err       error
}

func (t *translator) write(node ast.Node) string {
	varies := func(name string) bool { return t.variables[name] != nil }
	if !slices.ContainsFunc(survey(node).free(), varies) {
		if value, err := Evaluate(node.String(), t.scope); err == nil {
			return doubleInC(value)
		}
	}
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if _, isIndex := t.scope[n.Value].(int); isIndex && varies(n.Value) {
			return "(double)" + t.variables[n.Value]("")
		}
	case *ast.MemberNode:
		if name, ok := n.Node.(*ast.IdentifierNode); ok && varies(name.Value) {
			return t.variables[name.Value](t.write(n.Property))
		}
	case *ast.UnaryNode:
		return strings.Replace(n.Operator, "not", "!", 1) + "(" + t.write(n.Node) + ")"
	case *ast.ConditionalNode:
		return fmt.Sprintf("(%s ? %s : %s)", t.write(n.Cond), t.write(n.Exp1), t.write(n.Exp2))
	case *ast.BinaryNode:
		if function := map[string]string{"%": "fmod", "**": "pow", "^": "pow"}[n.Operator]; function != "" {
			return t.call(function, n.Left, n.Right)
		}
		operator := cmp.Or(map[string]string{"and": "&&", "or": "||"}[n.Operator], n.Operator)
		if slices.Contains(strings.Fields("+ - * / == != < <= > >= && ||"), operator) {
			return fmt.Sprintf("(%s %s %s)", t.write(n.Left), operator, t.write(n.Right))
		}
	case *ast.BuiltinNode:
		if function := map[string]string{"abs1": "fabs", "int1": "trunc", "float1": "+", "floor1": "floor", "ceil1": "ceil", "min2": "fmin", "max2": "fmax"}[fmt.Sprint(n.Name, len(n.Arguments))]; function != "" {
			return t.call(function, n.Arguments...)
		}
	case *ast.CallNode:
		if function := n.Callee.String(); slices.Contains(strings.Fields("sqrt exp log erf sin cos tan tanh fabs pow atan2 fmod"), function) {
			return t.call(function, n.Arguments...)
		}
	}
	t.err = cmp.Or(t.err, fmt.Errorf("%q cannot be written in C: keep to single elements of scalar buffers, arithmetic and comparisons", node))
	return ""
}

func (t *translator) call(function string, arguments ...ast.Node) string {
	written := make([]string, len(arguments))
	for i, argument := range arguments {
		written[i] = t.write(argument)
	}
	return function + "(" + strings.Join(written, ", ") + ")"
}

// doubleInC leaves a small whole number as it is. Whatever varies is a double, so no division truncates.
func doubleInC(value scalar.Number) string {
	return strings.NewReplacer("+Inf", "INFINITY", "-Inf", "-INFINITY", "NaN", "NAN").Replace(strconv.FormatFloat(value.Float(), 'g', -1, 64))
}
