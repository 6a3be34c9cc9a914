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

		"late/benchmark.toml": {Data: []byte("name = \"late\"\nvariants.portable = { sources = [\"k.cl\"], defines = { STEP = 1 } }\nparams.fault = \"\"")},
		"late/k.cl":           {Data: []byte("kernel void step_up(global int *y) { *y += STEP; }")},

		"looped/benchmark.toml": {Data: []byte("name = \"looped\"\nvariants.portable.sources = [\"k.cl\"]")},
		"looped/k.cl":           {Data: []byte("kernel void count_down(global uint *left) { --*left; }")},

		"sampled/benchmark.toml": {Data: []byte("name = \"sampled\"\nvariants.portable.sources = [\"k.cl\"]\nparams = { first = 1, image = true }")},
		"sampled/k.cl": {Data: []byte(`kernel void shift(read_only image2d_t from, write_only image2d_t to, sampler_t s) {
			int x = get_global_id(0) - 1;
			write_imageui(to, (int2)(x, 0), read_imageui(from, s, (int2)(x + 1, 0)));
		}`)},
	}
	drivers = map[string]harness.Driver{"lax": func(c *harness.Case) error {
		y := harness.Output[int32](c, "y", 64)
		if checked := c.Int("checked"); checked > 0 {
			y.Expect(func(got []int32) verify.Result { return verify.Exact(got[:checked], make([]int32, checked)) })
		}
		c.Launch("clear", harness.Groups(1, 64), y)
		return nil
	}, "late": func(c *harness.Case) error {
		y, seed := harness.Input[int32](c, "y", 1), c.Seed(1)
		c.Launch("step_up", harness.Groups(1, 1), y)
		c.AfterBuild(func() {
			switch c.Text("fault") {
			case "panic":
				panic("the reference was computed")
			case "define":
				c.Define("LATE", 1)
			case "buffer":
				harness.Scratch[int32](c, "late", 1)
			case "launch":
				c.Launch("step_up", harness.Groups(1, 1), y)
			}
			y.Data[0] = int32(seed.Below(0, 1000))
			// A helper may call AfterBuild without knowing that its caller did.
			c.AfterBuild(func() {
				y.Expect(func(got []int32) verify.Result { return verify.Exact(got, []int32{y.Data[0] + 1}) })
			})
		})
		return nil
	}, "looped": func(c *harness.Case) error {
		left := harness.InputFrom(c, "left", []uint32{5})
		left.Expect(func(got []uint32) verify.Result { return verify.Exact(got, []uint32{0}) })
		c.Loop(left, 5, func(int) {
			c.Queue(1)
			c.Launch("count_down", harness.Groups(1, 1), left)
		})
		return nil
	}, "sampled": func(c *harness.Case) error {
		row := harness.Image{Width: 2, Height: 1, Channels: "rgba"}
		from := harness.InputFrom(c, "from", []uint16{1, 2, 3, 4, 5, 6, 7, 8})
		if c.Bool("image") {
			harness.AsImage(c, from, row)
		}
		to := harness.AsImage(c, harness.Output[uint16](c, "to", 8), row)
		to.Expect(func(got []uint16) verify.Result { return verify.Exact(got, []uint16{5, 6, 7, 8, 5, 6, 7, 8}) })
		first := c.Int("first")
		c.Launch("shift", harness.Groups(3-first, 1).From(first), from, to, harness.Sampler{Address: "clamp_to_edge"})
		return nil
	}}
)

func TestImagesSamplersAndOffsets(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for param, want := range map[string]string{
		"first=1":     "1 passed",
		"first=2":     "to: 4 of 8 wrong: [row 0, column 0, channel 0] got 65535, want 5",
		"image=false": `argument 1 is declared as "read_only image2d_t from", and the launch gives the buffer from`,
	} {
		var output strings.Builder
		if cli.Main(files, drivers, []string{"check", "sampled", "--param", param}, &output, &output); !strings.Contains(output.String(), want) {
			t.Errorf("%s: the output lacks %q:\n%s", param, want, &output)
		}
	}
}

func TestAfterBuildFollowsTheBuildAndCannotChangeIt(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for flags, want := range map[string]string{
		"":                                       "1 passed",
		"--param fault=panic":                    "the reference was computed",
		"--param fault=panic --define STEP=oops": "build-error",
		"--param fault=define":                   "too late for the build",
		"--param fault=buffer":                   "too late for the build",
		"--param fault=launch":                   "too late for the build",
	} {
		var output strings.Builder
		if cli.Main(files, drivers, strings.Fields("check late "+flags), &output, &output); !strings.Contains(output.String(), want) {
			t.Errorf("%s: the output lacks %q:\n%s", flags, want, &output)
		}
	}
}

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
	withDrawnBenchmarks()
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
