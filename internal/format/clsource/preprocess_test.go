package clsource

import (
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
		"a<<=b; c- -d; e+\n+f; p->q":   "a <<= b ; c - - d ; e + + f ; p -> q",
		"#endif\n#else\n#if\na\n#if (": "",
	} {
		if got, err := Preprocess(source); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q gives %q (%v), want %q", source, got, err, want)
		}
	}
}
