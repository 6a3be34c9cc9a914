package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// debianPython has NumPy, from the package python3-numpy.
const debianPython = "/usr/bin/python3"

func (d *desk) needNumPy() {
	if exec.Command(debianPython, "-c", "import numpy").Run() != nil {
		d.Skip("python3-numpy is not installed")
	}
}

// numpyDesk is a kernelDesk on which python3 is Debian's.
func numpyDesk(t *testing.T, name string) *desk {
	d := kernelDesk(t, name)
	d.needNumPy()
	d.replace("k/benchmark.toml", `"python3"`, `"`+debianPython+`"`)
	return d
}

func (d *desk) wantSecondInputs(file, outcome string, count int) {
	d.Helper()
	if got := strings.Count(d.read(file), `"second_input": "`+outcome+`"`); got != count {
		d.Errorf("%d cases have the second input %s, want %d:\n%s", got, outcome, count, d.read(file))
	}
}

func TestAnFFTAgainstNumPy(t *testing.T) {
	d := numpyDesk(t, "stockham")
	d.start("suite run ./k -o r.json --param n=2,256" + oneRound).exits(0)
	d.wantStatuses("r.json", "pass", "pass")
	d.wantSecondInputs("r.json", "passed", 2)

	// The inverse transform has the same magnitudes.
	d.replace("k/stockham.cl", "-(float)k", "(float)k")
	d.start("suite run ./k"+oneRound).exits(1, "wrong: signal: 254 of 256 wrong")
}

func TestASoftmaxAgainstNumPy(t *testing.T) {
	d := numpyDesk(t, "softmax")
	d.start("suite run ./k -o r.json --param n=1,1000" + oneRound).exits(0)
	d.wantStatuses("r.json", "pass", "pass")
	d.wantSecondInputs("r.json", "passed", 2)
	if output := d.start("suite tune ./k"+oneRound).exits(0, "Tried 2 of 2"); strings.Count(output, " pass ") != 2 {
		t.Errorf("a candidate fails:\n%s", output)
	}
	d.start("suite export ./k --dataset small -o out").exits(0, "pass")
	d.start("make run CFLAGS= -C out").exits(0, "PASS")

	// Only the boundary sizes show that a row must fill the work-group.
	d.replace("k/softmax.cl", "sums[lane] = sum;", "sums[lane] = lane < columns ? sum : 1;")
	d.start("suite check ./k --case '*/n=15' --case '*/n=16' -o r.json").exits(1, "n=15: wrong: y: 45 of 45 wrong")
	d.wantStatuses("r.json", "wrong", "pass")
}

// shellDesk has a kernel that copies x to y, and a script in the shell, which is quick to start.
func shellDesk(t *testing.T, script string) *desk {
	d := newDesk(t)
	d.write("k/benchmark.toml", `name = "k"
script = ["sh", "reference.sh"]
params = { n = 4 }
edges = []
datasets.small = {}
variants.portable.sources = ["k.cl"]
buffers.x = { type = "float", count = "n", random = [1, 2] }
buffers.y = { type = "float", count = "n", expect_script = true }
launch = [{ kernel = "copy", global = ["n"], args = ["x", "y"] }]`)
	d.write("k/k.cl", "kernel void copy(global float *x, global float *y) { y[get_global_id(0)] = x[get_global_id(0)]; }")
	d.write("k/reference.sh", script)
	return d
}

const (
	copyAnswer = `cp "$SUITE_BUFFERS/x.npy" "$SUITE_BUFFERS/y.expected.npy"` + "\n"
	checkSmall = "suite check ./k --dataset small --timeout 3m "
)

func TestAScriptRunsAgainOnlyAfterAChange(t *testing.T) {
	d := shellDesk(t, `echo "$SUITE_SEED $SUITE_PARAM_n" >> ../runs; . ./lib/answer.sh`)
	d.write("k/lib/answer.sh", copyAnswer)
	// A check takes the timed input and one more.
	runs := func(after, flags string, want int) {
		t.Helper()
		d.write("runs", "")
		d.start(checkSmall + "-o k/result.json --seed 5 " + flags).exits(0)
		if got := strings.Count(d.read("runs"), "\n"); got != want {
			t.Errorf("after %s it ran %d times, want %d:\n%s", after, got, want, d.read("runs"))
		}
	}
	runs("the start", "", 2)
	if seen := strings.Fields(d.read("runs")); seen[0] != "1" || seen[1] != "4" || seen[2] == "1" {
		t.Errorf("the seeds and the sizes were %v", seen)
	}
	d.write("k/k.cl", d.read("k/k.cl")+"\n")
	runs("an edit to the kernel, and a result in the folder", "", 0)
	runs("another seed", "--seed 6", 1)
	runs("another parameter", "--param n=3", 2)
	d.write("k/lib/answer.sh", copyAnswer+"\n")
	runs("an edit to a file that it takes in", "", 2)
	d.write("k/table.csv", "1")
	runs("a new file", "", 2)

	d.write("runs", "")
	d.write("k/k.cl", "oops")
	if d.start(checkSmall+"--param n=5").exits(1, "build-error"); d.read("runs") != "" {
		t.Error("a compile error waited for the script")
	}
}

func TestAScriptsFailuresAreShown(t *testing.T) {
	d := shellDesk(t, "")
	// array writes a .npy file of zeros, but for the first byte.
	array := func(dtype string, count, bytes int) string {
		header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%d,)}", dtype, count)
		return fmt.Sprintf(`printf "\223NUMPY\1\0\%o\0%s\1%s" > "$SUITE_BUFFERS/y.expected.npy"`,
			len(header), header, strings.Repeat(`\0`, bytes-1))
	}
	for script, want := range map[string]string{
		"seq 99999; echo no such module >&2; exit 3":      "benchmark.toml:2: script: sh reference.sh: exit status 3\n",
		"seq 99999; echo no such module >&2; kill $$":     "no such module",
		`cd "$SUITE_BUFFERS" && cp x.npy y.npy`:           "it wrote no y.expected.npy into $SUITE_BUFFERS, which holds x.npy, y.npy",
		`echo 1,2,3,4,5 >"$SUITE_BUFFERS/y.expected.npy"`: "y.expected.npy: not a .npy file",
		array("<f4", 3, 12):                               "y.expected.npy has 3 elements of type float, and the buffer has 4",
		array("<f4", 4, 12):                               "the file holds only 3 elements",
		array("<f8", 4, 32):                               "which a float cannot hold exactly, so the buffer needs a tolerance",
	} {
		d.write("k/reference.sh", script)
		if output := d.start(checkSmall).exits(1, "k/portable/small: error: ", want); len(output) > 4000 {
			t.Errorf("the message has %d bytes", len(output))
		}
	}
	d.replace("k/benchmark.toml", `"sh", "reference.sh"`, `"sh reference.sh"`)
	d.start(checkSmall).exits(1, "each word is an entry of its own")
}

func TestAScriptThatIgnoresItsSeedHasNoSecondInput(t *testing.T) {
	d := shellDesk(t, `cd "$SUITE_BUFFERS" && cp ramp.npy x.npy && cp ramp.npy y.expected.npy && test ! -e copy.npy`)
	// The script is not given a buffer that is computed from its own.
	d.replace("k/benchmark.toml", "random = [1, 2] }", `fill_script = true }
buffers.ramp = { type = "float", count = "n", fill = "i + 1" }
buffers.copy = { type = "float", count = "n", fill = "x[i]" }`)
	d.replace("k/benchmark.toml", `["x", "y"]`, `["copy", "y"]`)
	d.start(checkSmall+"-o r.json").exits(0, "the same input whatever SUITE_SEED is")
	d.wantSecondInputs("r.json", "none-fixed-input", 1)
}

func TestAScriptLeavesNothingBehind(t *testing.T) {
	const child = `(trap '' TERM; exec sleep 600) >/dev/null 2>&1 & echo "$! $SUITE_BUFFERS" > ../child` + "\n"
	d := shellDesk(t, child+copyAnswer)
	awaitCleanUp := func() {
		t.Helper()
		number, folder, _ := strings.Cut(strings.TrimSpace(d.read("child")), " ")
		pid, err := strconv.Atoi(number)
		d.must(err)
		d.await("the script's child and its folder to go", func() bool {
			_, err := os.Stat(folder)
			return err != nil && hasEnded(pid)
		})
		d.write("child", "")
	}
	d.start(checkSmall).exits(0)
	awaitCleanUp()

	d.write("k/reference.sh", child+"wait")
	killed := d.start(checkSmall)
	d.awaitFile("child")
	d.must(killed.cmd.Process.Kill())
	killed.finish()
	awaitCleanUp()

	d.start(checkSmall+"--timeout 10s").exits(1, "timeout: ", "it was running the script sh reference.sh")
	awaitCleanUp()
}

func TestABaselinesArchiveCannotChooseTheScript(t *testing.T) {
	d := shellDesk(t, copyAnswer)
	d.start("suite run ./k -o base.json" + oneRound).exits(0)
	d.write("k/k.cl", d.read("k/k.cl")+"\nkernel void more() {}")
	d.start("sh -c 'mkdir unpacked && tar -xzf base.kernels.tgz -C unpacked'").exits(0)
	d.replace("unpacked/k/benchmark.toml", `"sh", "reference.sh"`, `"touch", "../marker"`)
	d.start("tar -czf base.kernels.tgz -C unpacked cases.json k").exits(0)
	compares := func(want string) {
		t.Helper()
		output := d.start("suite compare base.json --rounds 1 --max-rounds 1").finish()
		if _, err := os.Stat(d.path("marker")); err == nil || !strings.Contains(output, want) {
			t.Errorf("the archive's command ran, or the output lacks %q:\n%s", want, output)
		}
	}
	// The old kernel is checked by today's script.
	compares("1 replayed")

	d.replace("k/benchmark.toml", `script = ["sh", "reference.sh"]`, "")
	d.replace("k/benchmark.toml", "expect_script = true", `expect = "x[i]"`)
	compares("it needs a script, and today's manifest has none")
}
