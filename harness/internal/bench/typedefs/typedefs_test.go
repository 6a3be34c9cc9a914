package typedefs

import (
	"fmt"
	"testing"
)

const source = `
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef unsigned long int u64; typedef float real; typedef real scalar, pair[2];
float twice(float x) { typedef int real; return 2 * x; }
typedef struct node Node; // "typedef int Node;"
constant int table[] = {1, 2};
struct node { const char tag, rest[2][3u]; pair weights; struct { real x; } inner; volatile atomic_uint uses; };
typedef enum { A, B = 4 } Mode;
typedef struct { char c; float3 v; Mode m; } Aligned;
typedef union { int i; float f; } Either;
typedef struct __attribute__((packed)) { char c; int i; } Packed;
typedef struct { char c; int i; } __attribute__((packed)) Packed2;
typedef struct { int bits : 3; } Bits;
typedef struct { global int *p; } Pointing;
typedef struct { Either e; } Holding;
typedef struct later Later;
`

func TestNamed(t *testing.T) {
	types := Parse(source)
	for name, want := range map[string]string{
		"u64*": "ulong 8", "scalar *": "float 4", "unsigned char": "uchar 1", "float4*": "float4 16", "Mode": "int 4",
		"Node*": "node 24", "struct node": "node 24", "Aligned": "Aligned 48",
		"Either": "", "Packed": "", "Packed2": "", "Bits": "", "Pointing": "", "Holding": "", "Later*": "", "void*": "", "Float": "", "": "",
	} {
		got := ""
		if found := types.Named(name); found != nil {
			got = fmt.Sprint(found.Name, " ", found.Size)
		}
		if got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(source)
	f.Add("typedef struct a { struct a b[2]; } a[; }")
	f.Fuzz(func(t *testing.T, text string) {
		types := Parse(text)
		for name := range types {
			if found := types.Named(name); found != nil && len(found.Components) == 0 {
				t.Errorf("%s has no components", name)
			}
		}
	})
}
