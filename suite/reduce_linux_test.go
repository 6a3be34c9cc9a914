package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The runtime under test is Oclgrind with a planted fault, as in testdata/reduce.txtar.
func TestCViseShrinksTheSourceAndCtrlCKeepsTheBest(t *testing.T) {
	d := newDesk(t)
	oclgrind, err := exec.LookPath("oclgrind")
	d.must(err)
	d.write("vendors/oclgrind.icd", filepath.Join(filepath.Dir(oclgrind), "../lib/oclgrind/liboclgrind-rt-icd.so"))
	d.env = append(d.env, "OCL_ICD_VENDORS="+d.path("vendors"), "OCLGRIND_BUILD_OPTIONS=-Dget_local_size=get_local_id")
	d.write("k/benchmark.toml", `name = "k"
description = "A kernel with statements that its fault does not need"
variants.portable.sources = ["k.cl"]
buffers.y = { type = "int", count = 64, expect = "2 * 1000 + 8" }
launch = [{ kernel = "k", global = [64], local = [8], args = ["y"] }]
`)
	d.write("k/k.cl", `kernel void k(global int *y) {
  y[get_global_id(0)] = 1000;
  y[get_global_id(0)] *= 2;
  y[get_global_id(0)] += get_local_size(0);
}`)

	p := d.start("suite export ./k --reduce -o bug 2> log")
	d.await("the first stage", func() bool {
		return strings.Contains(d.read("log"), "after the statements") || hasEnded(p.cmd.Process.Pid)
	})
	d.must(syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT))
	defer func() { t.Log(d.read("log")) }()
	p.exits(130, "Reduced from")
	if source := d.read("bug/kernels.cl"); strings.Contains(source, "1000") || !strings.Contains(d.read("bug/README.md"), source) {
		t.Errorf("the report has this kernel:\n%s", source)
	}
	d.start("make -s -C bug run").exits(1, "y[0]: got")

	// A budget that is gone at once still gives a report, of the case as it was.
	d.start("suite export ./k --reduce --budget 1ms -o whole").exits(0, "cut short", "64 work-items")

	// A build that fails for an option leaves C-Vise no source, which is no failure of the search.
	d.start("env OCLGRIND_BUILD_OPTIONS=-no-such-option suite export ./k --reduce -o option").exits(0, "to 0 lines")
	if readme := d.read("option/README.md"); !strings.Contains(readme, "Its source is empty") || !strings.Contains(readme, "no-such-option") {
		t.Errorf("the report is:\n%s", readme)
	}
	if left, _ := filepath.Glob(strings.TrimPrefix(d.env[0], "TMPDIR=") + "/*"); left != nil {
		t.Errorf("these are left behind: %v", left)
	}
}
