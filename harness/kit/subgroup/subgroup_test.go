package subgroup

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/cli"
	"clsuite/harness/verify"
)

// run is suite with the one benchmark in testdata, and the shared blocks.
func run(args []string, output io.Writer) int {
	files := fstest.MapFS{}
	for name, folder := range map[string]string{"lanes": "testdata/lanes", "blocks": "../../../benchmarks/blocks"} {
		entries, _ := os.ReadDir(folder) // a file that is missing fails the check
		for _, entry := range entries {
			text, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
			files[name+"/"+entry.Name()] = &fstest.MapFile{Data: text}
		}
	}
	return cli.Main(files, map[string]harness.Driver{"lanes": drive}, args, output, output)
}

// drive runs each operation once, on bytes that often match and sums that wrap.
func drive(c *harness.Case) error {
	const n, operations = 256, 5
	if c.Int("wave") > 0 && !c.Device().Has("cl_intel_required_subgroup_size") {
		c.Skip("the runtime cannot be told the size of a sub-group")
	}
	c.Define("SUBGROUP_SIZE", c.Int("size"))
	c.Define("WAVE", c.Int("wave"))
	c.Define("BARE", c.Bool("bare"))
	c.Define("OFFERED", offered(c.Device()))
	size, err := Size(c)
	groupSize := c.GroupSize("WGS")
	size = Use(c, size, groupSize)

	values := harness.Input[uint32](c, "values", n)
	datasets.Fill(values.Data, func(i int) uint32 {
		return uint32(datasets.Seed(1).Bits(i)) &^ uint32(datasets.Seed(2).Below(i/64, 256))
	})
	results := harness.Output[uint64](c, "results", operations*n)
	results.Expect(func(got []uint64) verify.Result {
		return verify.ExactFunc(got, func(i int) uint64 {
			item := i / operations
			return operate(values.Data[item/size*size:][:size], item%size)[i%operations]
		})
	})
	c.Launch("operate", harness.Cover(n, groupSize), values, results)
	return err
}

// operate returns one lane's ballot, match, running sum, sum and swap.
func operate(values []uint32, own int) [5]uint64 {
	var ballot, match uint64
	var running, sum uint32
	for lane, value := range values {
		if value%3 == 0 {
			ballot |= 1 << lane
		}
		if byte(value) == byte(values[own]) {
			match |= 1 << lane
		}
		if sum += value; lane == own {
			running = sum
		}
	}
	return [5]uint64{ballot, match, uint64(running), uint64(sum), uint64(values[own^37%len(values)] >> 8)}
}

// TestMain lets the test binary serve as the worker.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(run(os.Args[1:], os.Stdout))
	}
	m.Run()
}

// With OCL_ICD_VENDORS naming PoCL 7.1 or Intel's runtime, this tests their sub-group functions.
func TestOperationsAtEverySize(t *testing.T) {
	if testing.Short() {
		t.Skip("only the full tests run this")
	}
	t.Setenv("TMPDIR", t.TempDir())
	var output strings.Builder
	exit := run([]string{"check", "lanes", "--edges", "-o", t.TempDir() + "/result.json"}, &output)
	if exit != 0 || strings.Contains(output.String(), "compiler warns") {
		t.Errorf("exit code %d", exit)
	}
	t.Log(&output)
}

func TestSizeDividesTheDevicesOwn(t *testing.T) {
	for want, device := range map[int]harness.Device{
		8:  {MinSubgroupSize: 4},
		16: {MinSubgroupSize: 16},
		32: {MinSubgroupSize: 8, NvidiaSM: 70},
		64: {MinSubgroupSize: 128},
	} {
		if got := suited(device); got != want {
			t.Errorf("%+v gets sub-groups of %d, want %d", device, got, want)
		}
	}
}
