package reduce

import (
	"slices"
	"strings"
	"testing"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/record"
)

func TestPruneKeepsWhatTheKernelReaches(t *testing.T) {
	source := `#line 1 "header.h"
typedef float real; // a comment
typedef struct { int a; } idle_type;
typedef struct tag { int b; } tagged;
enum { ONE = 1 };
constant real table[2] = {1, 2};
constant real idle_table[2] = {3, 4};
constant int first = 1, second = 2;
int by_macro(void) { return 1; }
#define CALL by_macro()
__attribute__((always_inline)) real helper(int i) { return table[i]; }
real idle_helper(int i) {
#define LATER 2
  return idle_table[i];
}
kernel void idle_kernel(global real *y) { *y = idle_helper(0); }
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global real *y) {
  struct tag t = {ONE};
  *y = helper(t.b) + CALL + LATER + second;
}`
	pruned := prune(source, "k")
	for _, gone := range []string{"idle", "#line", "comment"} {
		if strings.Contains(pruned, gone) {
			t.Errorf("%s is left in:\n%s", gone, pruned)
		}
	}
	for _, kept := range []string{
		"typedef float real;", "{ int b; }", "ONE = 1", "{1, 2}", "second = 2", "int by_macro", "real helper",
		"#define LATER", "void k(",
	} {
		if !strings.Contains(pruned, kept) {
			t.Errorf("%s is missing from:\n%s", kept, pruned)
		}
	}
	if madeByMacro := "#define K(n) kernel void n(void) {}\nK(k)\nvoid f(void) {}\n"; prune(madeByMacro, "k") != madeByMacro {
		t.Error("a source whose kernel cannot be found has lost something")
	}
}

func TestEssenceIgnoresOnlyLayout(t *testing.T) {
	if essence("a=b+ c ; /* d */") != essence("a = b\n+ c;") {
		t.Error("layout counts")
	}
	for _, pair := range [][2]string{{"a - -b", "a --b"}, {"#define A 1\nb", "#define A 1 b"}, {"#define F(x)", "#define F (x)"}} {
		if essence(pair[0]) == essence(pair[1]) {
			t.Errorf("%q is taken for %q", pair[0], pair[1])
		}
	}
}

func TestPreprocessTakesOptionsAndExtensions(t *testing.T) {
	s := specimen.Specimen{
		Options: `-D T="unsigned int" -cl-std=CL2.0`,
		Source:  "#if defined cl_khr_fp64 && __OPENCL_C_VERSION__ == 200\n#pragma OPENCL EXTENSION all : disable\nT linux;\n#endif\n",
	}
	got, ok := preprocess(s, record.Device{Extensions: []string{"cl_khr_fp64"}})
	if !ok || essence(got) != essence("#pragma OPENCL EXTENSION all : disable\nunsigned int linux;") {
		t.Errorf("got %q", got)
	}
	if got := splitOptions(s.Options); !slices.Equal(got, []string{`-D T="unsigned int"`, "-cl-std=CL2.0"}) {
		t.Errorf("the options are %q", got)
	}
}
