package element

import (
	"slices"
	"testing"
)

func named(t *testing.T, name string) *Type {
	t.Helper()
	found, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// The figures are those of sizeof and offsetof in clang's OpenCL C.
func TestStructsAreLaidOutAsInOpenCLC(t *testing.T) {
	inner, _ := StructOf("inner", []Member{{Type: named(t, "double")}, {Type: named(t, "char")}})
	bytes, _ := ArrayOf(named(t, "uchar"), 5)
	for _, test := range []struct {
		fields  []*Type
		offsets []int
		size    int
	}{
		{[]*Type{named(t, "char"), named(t, "float")}, []int{0, 4}, 8},
		{[]*Type{named(t, "float3"), named(t, "float")}, []int{0, 16}, 32},
		{[]*Type{named(t, "char"), named(t, "Char3"), named(t, "char")}, []int{0, 4, 8}, 12},
		{[]*Type{named(t, "half"), bytes}, []int{0, 2}, 8},
		{[]*Type{named(t, "short"), inner, named(t, "short")}, []int{0, 8, 24}, 32},
		{[]*Type{named(t, "int"), named(t, "double16")}, []int{0, 128}, 256},
	} {
		var fields []Member
		for _, field := range test.fields {
			fields = append(fields, Member{Type: field})
		}
		got, err := StructOf("s", fields)
		if err != nil {
			t.Fatal(err)
		}
		var offsets []int
		for _, m := range got.Members {
			offsets = append(offsets, m.Offset)
		}
		if !slices.Equal(offsets, test.offsets) || got.Size != test.size {
			t.Errorf("got offsets %v and %d bytes, want %v and %d", offsets, got.Size, test.offsets, test.size)
		}
	}
}

func TestBadTypes(t *testing.T) {
	for _, name := range []string{"float5", "float1", "float32", "flot4", "4", ""} {
		if _, err := Named(name); err == nil {
			t.Errorf("%q is taken for a type", name)
		}
	}
	if _, err := ArrayOf(named(t, "float16"), 1<<60); err == nil {
		t.Error("an endless array is taken")
	}
}
