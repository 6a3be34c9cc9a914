// Package formula evaluates the expressions in a manifest. They are written in the language of
// expr-lang/expr, with some of C's maths functions added.
package formula

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"clsuite/internal/format/scalar"
	"clsuite/internal/suggest"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// maxLength also bounds how deep an expression can nest.
const maxLength = 2000

// A Scope holds the values that an expression can name: an int, a float64, a bool, a string, a
// struct's *element.Outline, or what Elements returns.
type Scope map[string]any

// With returns a copy of s with more values, which replace those of the same name.
func (s Scope) With(more ...map[string]any) Scope {
	merged := Scope{}
	for _, values := range append([]map[string]any{s}, more...) {
		for name, value := range values {
			merged.set(name, value)
		}
	}
	return merged
}

func (s Scope) set(name string, value any) {
	if whole, ok := value.(int64); ok {
		value = int(whole)
	}
	s[name] = value
}

// Many buffers are called "in", which the language has as an operator. Where the scope has that
// name, the parser sees an alias.
const inAlias = "$in"

var inWord = regexp.MustCompile(`\bin\b`)

// parse returns an expression's tree, once it has found every name in it to be known.
func parse(text string, scope Scope) (*parser.Tree, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("past the limit of %d characters", maxLength)
	}
	if _, taken := scope["in"]; taken {
		text = inWord.ReplaceAllLiteralString(text, inAlias)
	}
	tree, err := parser.Parse(text)
	if err != nil {
		return nil, err
	}
	ast.Walk(&tree.Node, unalias{})
	ast.Walk(&tree.Node, typeQuoter{scope})
	found := survey(tree.Node)
	for _, name := range found.functions {
		if !slices.Contains(functionNames, name) {
			return nil, suggest.Unknown("function", name, functionNames)
		}
	}
	for _, name := range found.free() {
		if _, known := scope[name]; !known {
			hidden := func(name string) bool { return strings.Contains(name, " ") }
			return nil, suggest.Unknown("name", name, slices.DeleteFunc(slices.Collect(maps.Keys(scope)), hidden))
		}
	}
	return tree, nil
}

// Uses returns the names of the scope that an expression reads, sorted. It evaluates nothing, and
// its error is for bad syntax or an unknown name.
func Uses(text string, scope Scope) ([]string, error) {
	tree, err := parse(text, scope)
	if err != nil {
		return nil, explain(text, err)
	}
	return survey(tree.Node).free(), nil
}

// A Formula is a compiled expression, with the values that it reads. It serves one goroutine.
type Formula struct {
	text    string
	program *vm.Program
	scope   Scope
	machine vm.VM
}

// Compile prepares an expression. varying names the values of the scope that Set will change.
func Compile(text string, scope Scope, varying ...string) (*Formula, error) {
	return compileWith(text, scope, varying)
}

// compileWith lets rewriters see the tree once it is lowered.
func compileWith(text string, scope Scope, varying []string, rewriters ...ast.Visitor) (*Formula, error) {
	tree, err := parse(text, scope)
	if err != nil {
		return nil, explain(text, err)
	}
	lowering := &lowerer{scope: scope}
	if ast.Walk(&tree.Node, lowering); lowering.err != nil {
		return nil, explain(text, lowering.err)
	}
	for _, rewriter := range append(rewriters, hoister{scope, varying}) {
		ast.Walk(&tree.Node, rewriter)
	}
	memoise(&tree.Node, scope, varying)
	f, err := compile(tree.Node, scope)
	if err != nil {
		return nil, explain(text, err)
	}
	f.text = text
	return f, nil
}

func compile(node ast.Node, scope Scope) (f *Formula, err error) {
	// The library's own entry point guards its checker in the same way.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	// The library refuses a let that hides a name. Manifests are older than lane and some functions.
	scope, hidden := scope.With(Scope{memosName: new(memos)}), survey(node).declared
	if slices.Contains(hidden, Lane) {
		delete(scope, Lane)
	}
	config := conf.New(map[string]any(scope))
	for name, function := range functions {
		if !slices.Contains(hidden, name) {
			expr.Function(name, function)(config)
		}
	}
	addLowered(config, scope)
	tree := &parser.Tree{Node: node}
	if _, err := checker.Check(tree, config); err != nil {
		return nil, err
	}
	program, err := compiler.Compile(tree, config)
	return &Formula{program: program, scope: scope, machine: vm.VM{MemoryBudget: memoryBudget(scope)}}, err
}

// Fork returns a copy for another goroutine.
func (f *Formula) Fork() *Formula {
	scope := f.scope.With(Scope{memosName: new(memos)})
	return &Formula{text: f.text, program: f.program, scope: scope, machine: vm.VM{MemoryBudget: f.machine.MemoryBudget}}
}

// Set changes one of the varying values.
func (f *Formula) Set(name string, value any) { f.scope.set(name, value) }

func (f *Formula) run() (any, error) { return f.machine.Run(f.program, map[string]any(f.scope)) }

// Number evaluates the expression. True and false count as 1 and 0.
func (f *Formula) Number() (number scalar.Number, err error) {
	value, err := f.run()
	if err == nil {
		number, err = toNumber(value)
	}
	return number, explain(f.text, err)
}

// Numbers evaluates an expression that gives a number, a vector, a struct or a list of them, and
// appends their scalars to a slice.
func (f *Formula) Numbers(numbers []scalar.Number) ([]scalar.Number, error) {
	const mostInElement = 1 << 16
	value, err := f.run()
	if err == nil {
		numbers, err = flatten(numbers, value, mostInElement)
	}
	return numbers, explain(f.text, err)
}

// List returns the scalars of an expression that gives a list or a whole array, and nil for any other.
func (f *Formula) List() (numbers []scalar.Number, err error) {
	value, err := f.run()
	if err == nil && isArray(value) {
		numbers, err = flatten([]scalar.Number{}, value, int(f.machine.MemoryBudget))
	}
	return numbers, explain(f.text, err)
}

// Evaluate compiles an expression and evaluates it once.
func Evaluate(text string, scope Scope) (scalar.Number, error) {
	f, err := Compile(text, scope)
	if err != nil {
		return scalar.Number{}, err
	}
	return f.Number()
}

const (
	divisionAdvice = "/ does not round, so write int(a / b)"
	memberAdvice   = "pick one number, as in x[i].y or x[i][lane]"
)

// composite matches the library's names for the types of vectors and structs.
var composite = regexp.MustCompile(`(?:\[\d+\])+(?:int|float64)|struct \{.*\}`)

// explain puts the library's error, which draws a marker under the text, on one line. It keeps nil as it is.
func explain(text string, err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if located, ok := errors.AsType[*file.Error](err); ok {
		message = located.Message
	}
	if composite.MatchString(message) {
		message = composite.ReplaceAllLiteralString(message, "vector or struct") + ": " + memberAdvice
	}
	if strings.Contains(message, "selected using an integer") {
		message += ": " + divisionAdvice
	}
	return fmt.Errorf("in %.80q: %s", text, strings.ReplaceAll(message, inAlias, "in"))
}
