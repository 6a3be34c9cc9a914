package clsource

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPreprocessTakesTheCompilersBranches(t *testing.T) {
	for source, want := range map[string]string{
		"#define T float\nT x;\n#undef T\n#define T int\nT y;":                                "float x ; int y ;",
		"#ifndef P\n#define P 32\n#endif\n#if P == 16\na\n#elif P == 32\nb\n#else\nc\n#endif": "b",
		"#if 0\n#if 1\n#define X a\n#else\nb\n#endif\n#else\nX\n#endif":                       "X",
		"#define A\n#if defined(A) && !defined B && 1 + 2 * 3 == 0x7UL\nyes\n#endif":          "yes",
		"#if (UNSET ? 1 : -1) < 0 && 1 << 4 >= 16 && !__has_feature(x) || 1 / 0\nyes\n#endif": "yes",
		"#define V(t, n) t##n\n#define W(t, n) V(t,\\\n n)\n#define N 4\nW(float,\nN) v;":     "float4 v ;",
		"a<<=b; c- -d; e+\n+f; p->q":                                                                       "a <<= b ; c - - d ; e + + f ; p -> q",
		"#define M -1\n#define ID(x) x\n-M ID(a)b ID(+)+ ID(<<=)":                                          "- - 1 a b + + <<=",
		"#define OP(o) a o##= b\nOP(<<)":                                                                   "a <<= b",
		"#define P(f, ...) p(f, ## __VA_ARGS__)\n#define N 4\nP(a) P(a, N, c)":                             "p ( a ) p ( a , 4 , c )",
		"#define P(f, rest...) f(rest)\nP(g, a, b)":                                                        "g ( a , b )",
		"#define S(x) #x\nS(\"a\")":                                                                        `"\"a\""`,
		"#define T float\n#define J(a, b) a##b\n#define X(a, b) J(a, b)\n#define float_0 (T)0\nX(T, _0)":   "( float ) 0",
		"#define A 0\n#define HAS (defined(A) && defined A)\n#if HAS && !defined(B)\nint defined;\n#endif": "int defined ;",
		"#define OP 'T'\n#if OP == 'N'\nn\n#elif OP == 84 && '\\n' == 10\nt\n#endif":                       "t",
		"#define ON true\n#if ON && !false\nyes\n#endif":                                                   "yes",
		"#endif\n#else\n#if\na\n#if (":                                                                     "",
	} {
		if got, err := Preprocess(source, Build{}); err != nil || strings.Join(Words(got), " ") != want {
			t.Errorf("%q gives %q (%v), want %q", source, got, err, want)
		}
	}
}

func TestPreprocessFollowsABuild(t *testing.T) {
	build := Build{Options: `-DN=4 -D "T=unsigned int" -DGONE -UGONE -cl-std=CL2.0 -cl-fast-relaxed-math`, Extensions: []string{"cl_khr_fp16"}, Headers: map[string][]byte{
		"once.h": []byte("#pragma once\n#include \"once.h\"\nT x;"),
	}}
	const source = `#include "once.h"
#include "once.h"
#include <missing.h>
#if cl_khr_fp16 && __OPENCL_C_VERSION__ == CL_VERSION_2_0 && !defined GONE && __FAST_RELAXED_MATH__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma unroll N
for (;;) x++;`
	const want = "unsigned int x;\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma unroll 4\nfor (;;) x++;\n"
	if got, err := Preprocess(source, build); err != nil || !slices.Equal(spelledLines(got), spelledLines(want)) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func spelledLines(source string) (lines []string) {
	for line := range Lines(source) {
		lines = append(lines, strings.Join(words(line.Tokens), " "))
	}
	return lines
}

func TestPreprocessHasALimitThatLongTablesStayUnder(t *testing.T) {
	if _, err := Preprocess("#define D(x) x,\nint a[] = {"+strings.Repeat("D(1)", 10_000)+"};", Build{}); err != nil {
		t.Error(err)
	}
	var names strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&names, "name%d, ", i)
	}
	if _, err := Preprocess("enum { "+names.String()+"};", Build{}); err != nil {
		t.Error(err)
	}
	twice := []byte("#include \"twice.h\"\n#include \"twice.h\"")
	if _, err := Preprocess(string(twice), Build{Headers: map[string][]byte{"twice.h": twice}}); err == nil {
		t.Error("a header that includes itself twice is not refused")
	}
}
