package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"clsuite/datasets"
	"clsuite/internal/format/scalar"
)

type function = func(arguments ...any) (any, error)

// functionNames leaves out the language's functions for text and dates, which no kernel needs.
var functionNames = slices.AppendSeq(slices.Concat(arrayPasses, []string{
	"abs", "ceil", "floor", "round", "int", "float", "min", "max", "log2", "at", "sizeof",
	"bitand", "bitor", "bitxor", "bitnand", "bitnot", "bitshl", "bitshr", "bitushr",
	"len", "first", "last", "get", "take",
}), maps.Keys(functions))

// arrayPasses are the functions whose cost grows with their array.
var arrayPasses = []string{
	"sum", "mean", "median", "count", "all", "any", "none", "one", "reduce", "map", "filter",
	"find", "findIndex", "findLast", "findLastIndex", "concat", "sort", "sortBy", "reverse",
}

var functions = map[string]function{
	"ceildiv": ofSizes(func(n, size int) int { return (n + size - 1) / size }),
	"roundup": ofSizes(func(n, size int) int { return (n + size - 1) / size * size }),

	"sqrt": ofOne(math.Sqrt), "exp": ofOne(math.Exp), "log": ofOne(math.Log), "erf": ofOne(math.Erf),
	"sin": ofOne(math.Sin), "cos": ofOne(math.Cos), "tan": ofOne(math.Tan), "tanh": ofOne(math.Tanh),
	"fabs": ofOne(math.Abs), "pow": ofTwo(math.Pow), "atan2": ofTwo(math.Atan2), "fmod": ofTwo(math.Mod),
	"float32": ofOne(func(x float64) float64 { return float64(float32(x)) }),
	"random":  ofOne(func(k float64) float64 { return datasets.Seed(0).Between(int(k), 0, 1) }),
}

func ofOne(f func(float64) float64) function {
	return ofNumbers(1, func(x, _ float64) (any, error) { return f(x), nil })
}

func ofTwo(f func(x, y float64) float64) function {
	return ofNumbers(2, func(x, y float64) (any, error) { return f(x, y), nil })
}

// ofSizes accepts a fraction as its first argument, so that roundup(n / 4, WGS) covers n.
func ofSizes(f func(n, size int) int) function {
	return ofNumbers(2, func(n, size float64) (any, error) {
		if !(n >= 0 && n < 1<<53 && size >= 1 && size < 1<<53 && size == math.Trunc(size)) {
			return nil, fmt.Errorf("cannot round %v up to a multiple of %v", n, size)
		}
		return f(int(math.Ceil(n)), int(size)), nil
	})
}

func ofNumbers(count int, f func(x, y float64) (any, error)) function {
	return func(arguments ...any) (any, error) {
		if len(arguments) != count {
			return nil, fmt.Errorf("a function that takes %d arguments is given %d", count, len(arguments))
		}
		x, xErr := toNumber(arguments[0])
		y, yErr := toNumber(arguments[count-1])
		if xErr != nil || yErr != nil {
			return nil, errors.New("a function's argument is not a number")
		}
		return f(x.Float(), y.Float())
	}
}

var errWholeArray = errors.New("the result is a whole array: pick one element, as in x[i]")

func toNumber(value any) (scalar.Number, error) {
	switch value := value.(type) {
	case int:
		return scalar.Int(int64(value)), nil
	case float64:
		return scalar.Float(value), nil
	case bool:
		if value {
			return scalar.Int(1), nil
		}
		return scalar.Int(0), nil
	}
	switch reflect.ValueOf(value).Kind() {
	case reflect.Slice:
		return scalar.Number{}, errWholeArray
	case reflect.Array, reflect.Struct:
		return scalar.Number{}, errors.New("the result is a vector or a struct: " + memberAdvice)
	}
	return scalar.Number{}, errors.New("the result is not a number")
}
