package datasets_test

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A result names its input by a hash, so a generator must give the same bits on every processor. This test reads the
// generators' source, which is far cheaper than compiling it for another processor. scripts/check-arm64 runs them on one.
func TestGeneratorsGiveTheSameBitsOnEveryProcessor(t *testing.T) {
	if testing.Short() {
		t.Skip("only the full tests run this")
	}
	code := loadModule(t, "clsuite/benchmarks", "clsuite/harness/internal/bench/declarative", "./testdata/unportable")
	generators := code.generators()
	if len(generators) < 100 {
		t.Fatalf("found only %d generators", len(generators))
	}
	var caught []int
	for _, f := range slices.Concat(code.fusions(generators), code.inexactCalls(generators)) {
		if strings.Contains(f.at.Filename, "testdata") {
			caught = append(caught, f.at.Line)
		} else {
			t.Errorf("%v: %s", f.at, f.text)
		}
	}
	if slices.Sort(caught); !slices.Equal(slices.Compact(caught), code.linesSaying("// differs")) {
		t.Errorf("in testdata, caught the lines %v, want %v", caught, code.linesSaying("// differs"))
	}
}

var (
	makesInputs = regexp.MustCompile(`/(generate\w*|load|files)\.go$`)
	// Second inputs, expected values and their tolerances have no hash, and a job only holds the buffers.
	makesNone = regexp.MustCompile(`/(second|reference\w*|rules)\.go$|/harness/verify/|/bench/job/`)
)

// generators returns the functions that make or read inputs, with all that they refer to. They lie in a file with one of
// the usual names, or draw from a Seed. A closure that draws counts without the host driver around it.
func (m *module) generators() (found []ast.Node) {
	fileOf := func(node ast.Node) string { return filepath.ToSlash(m.files.Position(node.Pos()).Filename) }
	add := func(function ast.Node) {
		if !makesNone.MatchString(fileOf(function)) && !slices.Contains(found, function) {
			found = append(found, function)
		}
	}
	for _, function := range m.functions {
		if makesInputs.MatchString(fileOf(function)) {
			add(function)
			continue
		}
		m.eachFunctionUsed(function, func(name *ast.Ident, used *types.Func) {
			if strings.HasPrefix(used.FullName(), "(clsuite/datasets.Seed).") {
				add(closureAround(name, function))
			}
		})
	}
	for i := 0; i < len(found); i++ {
		m.eachFunctionUsed(found[i], func(_ *ast.Ident, used *types.Func) {
			if ours := m.functions[used]; ours != nil {
				add(ours)
			}
		})
	}
	return found
}

// closureAround returns the function's outermost closure that holds the name, or else the function.
func closureAround(name *ast.Ident, function *ast.FuncDecl) ast.Node {
	for node := range ast.Preorder(function) {
		if _, isClosure := node.(*ast.FuncLit); isClosure && node.Pos() < name.Pos() && name.Pos() < node.End() {
			return node
		}
	}
	return function
}

// exact matches the functions of math whose results IEEE 754 fixes. The others have code for some processors, or fuse.
var exact = regexp.MustCompile(`^math\.(Abs|Ceil|Copysign|FMA|Float\d+(from)?bits|Floor|Frexp|Ilogb|Inf|IsInf|IsNaN|Ldexp|Logb|` +
	`Max|Min|Modf?|NaN|Nextafter(32)?|Remainder|Round(ToEven)?|Signbit|Sqrt|Trunc)$`)

var numerical = regexp.MustCompile(`^math\.|^math/cmplx\.|^\(?\*?gonum\.org/|\.(Norm|Exp)Float64$`)

func (m *module) inexactCalls(functions []ast.Node) (found []finding) {
	for _, function := range functions {
		m.eachFunctionUsed(function, func(name *ast.Ident, used *types.Func) {
			if full := used.FullName(); numerical.MatchString(full) && !exact.MatchString(full) {
				found = append(found, finding{m.files.Position(name.Pos()), full + " differs between processors"})
			}
		})
	}
	return found
}
