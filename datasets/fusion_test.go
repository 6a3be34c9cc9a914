package datasets_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
)

// A productFlow follows products that no conversion has rounded. On arm64 and riscv64, Go fuses such a product with a
// sum that it reaches, also through variables and inlined calls.
type productFlow struct {
	*module
	// held gives a product that a variable, a parameter or a result may hold. An array or a struct counts as a whole.
	held map[types.Object]token.Pos
	// fused gives the sum that a product reaches.
	fused map[token.Pos]token.Pos
}

func (m *module) fusions(functions []ast.Node) (found []finding) {
	f := productFlow{m, map[types.Object]token.Pos{}, map[token.Pos]token.Pos{}}
	for before := -1; len(f.held) > before; {
		before = len(f.held)
		for _, function := range functions {
			f.follow(function)
		}
	}
	for product, sum := range f.fused {
		text := fmt.Sprintf("this product may be fused with the sum at %v: wrap it in a conversion", m.files.Position(sum))
		found = append(found, finding{m.files.Position(product), text})
	}
	return found
}

func (f productFlow) follow(function ast.Node) {
	results := f.signatureOf(function).Results()
	ast.Inspect(function, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			if n != function {
				f.follow(n)
				return false
			}
		case *ast.BinaryExpr:
			if n.Op == token.ADD || n.Op == token.SUB {
				f.add(n.OpPos, n.X, n.Y)
			} else if n.Op == token.MUL && f.isA(types.IsComplex, n) {
				f.fused[n.OpPos] = n.OpPos
			}
		case *ast.AssignStmt:
			f.assign(n)
		case *ast.ValueSpec:
			for i, value := range n.Values {
				f.hold(f.Defs[n.Names[i]], f.productIn(value))
			}
		case *ast.ReturnStmt:
			for i, result := range n.Results {
				f.hold(results.At(i), f.productIn(result))
			}
		case *ast.CallExpr:
			// Modf is inlined, and subtracts the whole part.
			if types.ExprString(n.Fun) == "math.Modf" {
				f.add(n.Pos(), n.Args[0])
			} else if callee := f.callee(n); callee != nil {
				for i, argument := range n.Args {
					f.hold(callee.Params().At(min(i, callee.Params().Len()-1)), f.productIn(argument))
				}
			}
		}
		return true
	})
}

func (f productFlow) assign(s *ast.AssignStmt) {
	for i, target := range s.Lhs {
		switch value := s.Rhs[min(i, len(s.Rhs)-1)]; s.Tok {
		case token.ADD_ASSIGN, token.SUB_ASSIGN:
			f.add(s.TokPos, target, value)
		case token.MUL_ASSIGN:
			f.hold(f.variable(target), f.product(s.TokPos, target, value))
		case token.ASSIGN, token.DEFINE:
			f.hold(f.variable(target), f.productIn(value))
		}
	}
}

func (f productFlow) add(sum token.Pos, terms ...ast.Expr) {
	for _, term := range terms {
		if product := f.productIn(term); product.IsValid() && f.isA(types.IsFloat, term) {
			f.fused[product] = sum
		}
	}
}

func (f productFlow) hold(variable types.Object, product token.Pos) {
	if variable != nil && product.IsValid() {
		f.held[variable] = cmp.Or(f.held[variable], product)
	}
}

// productIn returns the place of a product that may be the value of e, or of a part of it.
func (f productFlow) productIn(e ast.Expr) (product token.Pos) {
	if f.Types[e].Value != nil {
		return token.NoPos
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		if e.Op == token.MUL {
			return f.product(e.OpPos, e.X, e.Y)
		}
	case *ast.UnaryExpr:
		return f.productIn(e.X)
	case *ast.KeyValueExpr:
		return f.productIn(e.Value)
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			product = cmp.Or(product, f.productIn(element))
		}
	case *ast.CallExpr:
		if callee := f.callee(e); callee != nil {
			for result := range callee.Results().Variables() {
				product = cmp.Or(product, f.held[result.Origin()])
			}
		}
	default:
		return f.held[f.variable(e)]
	}
	return product
}

// product returns no place for a product of integers, or for one with a power of two, which needs no rounding.
func (f productFlow) product(at token.Pos, factors ...ast.Expr) token.Pos {
	for _, factor := range factors {
		if !f.isA(types.IsFloat, factor) {
			return token.NoPos
		}
		if value := f.Types[factor].Value; value != nil {
			number, _ := constant.Float64Val(value)
			if fraction, _ := math.Frexp(number); math.Abs(fraction) == 0.5 {
				return token.NoPos
			}
		}
	}
	return at
}

// variable returns the variable that e is, or is a part of.
func (f productFlow) variable(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.ObjectOf(e)
	case *ast.SelectorExpr:
		return f.variable(e.X)
	case *ast.IndexExpr:
		return f.variable(e.X)
	case *ast.StarExpr:
		return f.variable(e.X)
	}
	return nil
}

// callee returns the signature as it was declared, and nil for a conversion or a built-in function.
func (f productFlow) callee(call *ast.CallExpr) (signature *types.Signature) {
	if !f.Types[call.Fun].IsValue() {
		return nil
	}
	signature, _ = f.TypeOf(call.Fun).Underlying().(*types.Signature)
	// A generic function's instance has parameters of its own.
	f.eachFunctionUsed(call.Fun, func(_ *ast.Ident, used *types.Func) {
		if declared := used.Signature(); signature != nil && declared.Params().Len() == signature.Params().Len() {
			signature = declared
		}
	})
	return signature
}

// isA takes a type parameter for a float if float32 or float64 would fit it.
func (f productFlow) isA(kind types.BasicInfo, e ast.Expr) bool {
	switch t := f.TypeOf(e).Underlying().(type) {
	case *types.Basic:
		return t.Info()&kind != 0
	case *types.Interface:
		return kind == types.IsFloat && (types.Satisfies(types.Typ[types.Float32], t) || types.Satisfies(types.Typ[types.Float64], t))
	}
	return false
}
