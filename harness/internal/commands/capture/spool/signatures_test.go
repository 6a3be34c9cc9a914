package spool

import (
	"fmt"
	"testing"

	"clsuite/internal/format/clsource"
	"clsuite/internal/format/texture"
)

func TestSourceTellsItsParameters(t *testing.T) {
	kernels := clsource.Signatures(clsource.Words(`void helper(int a) {} kernel void other() { helper(1); }
		__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(const __global unsigned int *restrict in,
			global struct body *const out, constant float table[4], image1d_buffer_t view, write_only image2d_t to, const int n) {}`))
	if len(kernels) != 2 || kernels[0].Name != "other" || kernels[1].Name != "k" {
		t.Fatalf("got %v", kernels)
	}
	var l Launch
	for _, image := range []*texture.Image{nil, nil, nil, {}, {}} {
		m := &Memory{Image: image, After: []byte{1}}
		l.Memory, l.Arguments = append(l.Memory, m), append(l.Arguments, &Argument{Memory: m})
	}
	l.Arguments = append(l.Arguments, &Argument{Memory: &Memory{}})
	l.NameArguments(kernels[1])
	for i, want := range []string{
		"unsigned int* in false", "struct body* out true", "float* table false", "image1d_buffer_t view false", "image2d_t to true",
	} {
		if a := l.Arguments[i]; fmt.Sprint(a.Type, " ", a.Name, " ", a.MayWrite()) != want {
			t.Errorf("got %+v, want %s", a, want)
		}
	}
	if n := l.Arguments[5]; n.Type != "int" || n.IsPointer() || l.Memory[3].After != nil || l.Memory[4].After == nil {
		t.Errorf("n is %+v, and the images are %+v and %+v", n, l.Memory[3], l.Memory[4])
	}
}
