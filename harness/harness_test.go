package harness_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"clsuite/harness"
	"clsuite/harness/cli"
	"clsuite/harness/verify"
)

var (
	files = fstest.MapFS{
		"lax/benchmark.toml": {Data: []byte("name = \"lax\"\nvariants.portable.sources = [\"k.cl\"]\ndatasets.default.params.checked = 64")},
		"lax/k.cl":           {Data: []byte("kernel void clear(global int *y) { y[get_global_id(0)] = 0; }")},

		"looped/benchmark.toml": {Data: []byte("name = \"looped\"\nvariants.portable.sources = [\"k.cl\"]")},
		"looped/k.cl":           {Data: []byte("kernel void count_down(global uint *left) { --*left; }")},
	}
	drivers = map[string]harness.Driver{"lax": func(c *harness.Case) error {
		y := harness.Output[int32](c, "y", 64)
		if checked := c.Int("checked"); checked > 0 {
			y.Expect(func(got []int32) verify.Result { return verify.Exact(got[:checked], make([]int32, checked)) })
		}
		c.Launch("clear", harness.Groups(1, 64), y)
		return nil
	}, "looped": func(c *harness.Case) error {
		left := harness.InputFrom(c, "left", []uint32{5})
		left.Expect(func(got []uint32) verify.Result { return verify.Exact(got, []uint32{0}) })
		c.Loop(left, 5, func(int) {
			c.Queue(1)
			c.Launch("count_down", harness.Groups(1, 1), left)
		})
		return nil
	}}
)

// A flag that were read too early would cost a sixth pass.
func TestLoopWaitsForItsOtherQueues(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var output strings.Builder
	if exit := cli.Main(files, drivers, []string{"check", "looped"}, &output, &output); exit != 0 {
		t.Errorf("exit code %d:\n%s", exit, &output)
	}
}

// TestMain lets the test binary serve as the worker.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(cli.Main(files, drivers, os.Args[1:], os.Stdout, os.Stderr))
	}
	m.Run()
}

func TestDriverMustCheckEveryElement(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for checked, want := range map[string]struct {
		exit int
		text string
	}{
		"64": {0, "pass"},
		"16": {1, "the check of y covers 16 of its 64 elements"},
		"0":  {1, "gives output y no expectation"},
	} {
		var output strings.Builder
		exit := cli.Main(files, drivers, []string{"check", "lax", "--param", "checked=" + checked}, &output, &output)
		if exit != want.exit || !strings.Contains(output.String(), want.text) {
			t.Errorf("exit code %d, want %d and %q:\n%s", exit, want.exit, want.text, &output)
		}
	}
}

func TestUnlistedDriverSaysWhatToRun(t *testing.T) {
	var output strings.Builder
	exit := cli.Main(files, nil, []string{"check", "lax"}, &output, &output)
	if exit != 2 || !strings.Contains(output.String(), "go generate ./benchmarks") {
		t.Errorf("exit code %d:\n%s", exit, &output)
	}
}
