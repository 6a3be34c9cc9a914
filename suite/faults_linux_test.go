package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const (
	runQuickly = "suite run faults --cache warm --rounds 1 "
	runRight   = runQuickly + "--variant right --patience 0 "
)

// stuck starts a run whose first case has passed, and whose second is inside an endless kernel.
func (d *desk) stuck(flags string) (p *process, worker int) {
	p = d.start(runQuickly + "--variant all --skip '*/flood/*' --save saved -o out/r.json " + flags)
	d.awaitFile("saved/faults/stuck/default/output/y.npy")
	worker = p.worker()
	const longerThanSampling = 30
	before := cpuTicks(worker)
	d.await("the endless kernel", func() bool { return cpuTicks(worker) > before+longerThanSampling })
	return p, worker
}

func TestSignalsKeepFinishedCasesAndLeaveNothingBehind(t *testing.T) {
	codes := map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGHUP: 130, syscall.SIGKILL: -1}
	for signal, code := range codes {
		t.Run(signal.String(), func(t *testing.T) {
			d := newDesk(t)
			p, worker := d.stuck("")
			d.must(p.cmd.Process.Signal(signal))
			if output := p.exits(code); code == 130 && (!strings.Contains(output, "faults/right/default") || !strings.Contains(output, "--resume")) {
				t.Errorf("the table or the way to resume is missing:\n%s", output)
			}
			d.await("the worker's end", func() bool { return hasEnded(worker) })
			if !d.wantStatuses("out/r.json", "pass").Unfinished {
				t.Error("the result is not marked as unfinished")
			}
			if files := d.list("out"); !slices.Equal(files, []string{"r.json", "r.kernels.tgz"}) {
				t.Errorf("there is litter beside the result: %v", files)
			}
		})
	}
}

func TestSignalToEveryProcessIsNoCrash(t *testing.T) {
	d := newDesk(t)
	p, worker := d.stuck("")
	d.must(syscall.Kill(worker, syscall.SIGTERM))
	d.must(p.cmd.Process.Signal(syscall.SIGTERM))
	p.exits(130)
	d.wantStatuses("out/r.json", "pass")
}

func TestKilledWorkerCostsOnlyItsCase(t *testing.T) {
	d := newDesk(t)
	p, worker := d.stuck("--rounds 2")
	d.must(syscall.Kill(worker, syscall.SIGKILL))
	p.exits(1, "SIGKILL", "memory")
	if rounds := d.wantStatuses("out/r.json", "pass", "crash").Cases[0].Rounds; len(rounds) != 2 {
		t.Errorf("the other case has %d rounds, want 2", len(rounds))
	}
}

func TestWorkerOutOfMemoryCostsOnlyItsCase(t *testing.T) {
	d := newDesk(t)
	// The device has room for the three buffers, and the worker has none for its own copies too.
	d.replace("faults/benchmark.toml", "[buffers]", "[buffers]\n"+`z = { type = "uint", count = "n", random = [0, 9] }`)
	d.replace("faults/benchmark.toml", `fill = "i"`, "random = [0, 9]")
	d.env = append(d.env, "POCL_DEVICES=basic")
	_ = d.start("prlimit --data=400000000 " + runRight + "--param n=2.4e7,64 -o r.json").cmd.Wait()
	// It crashes or is skipped, depending on whose allocation is the one that fails.
	if cases := d.result("r.json").Cases; len(cases) != 2 || cases[0].Status == "pass" || cases[0].Message == "" || cases[1].Status != "pass" {
		t.Errorf("the large case alone should fail:\n%s", d.read("r.json"))
	}
}

func TestKernelThatPrintsStillPasses(t *testing.T) {
	d := newDesk(t)
	if output := d.start(runQuickly + "--variant flood --param n=256 -o r.json").exits(0); strings.Contains(output, "chatter") {
		t.Errorf("the kernel's output got through:\n%.500s", output)
	}
	d.wantStatuses("r.json", "pass")
}

func TestUnwritableResultIsFoundBeforeMeasuring(t *testing.T) {
	d := newDesk(t)
	for _, path := range []string{"faults", "new/", "faults/copy.cl/r.json", strings.Repeat("r", 300)} {
		d.start(runRight+"--save saved -o "+path).exits(2, "cannot write the result to "+path)
	}
	if _, err := os.Stat(d.path("saved")); err == nil {
		t.Error("a case was measured")
	}
}

func TestFullDisk(t *testing.T) {
	d := newDesk(t)
	const onSmallDisk = "unshare --map-root-user --mount sh -c 'mkdir -p disk && mount -t tmpfs -o size=128k small disk && "
	if err := exec.Command("sh", "-c", "cd \"$0\" && "+onSmallDisk+"true'", d.dir).Run(); err != nil {
		t.Skipf("cannot make a small disk: %v", err)
	}
	const old = `{"format": 1, "cases": []}`
	d.write("earlier", old)
	const earlier, keep = "cp earlier disk/r.json && ", "; code=$?; cp disk/r.json kept; exit $code'"

	output := d.start(onSmallDisk+earlier+"head -c 120k /dev/zero >disk/filler && "+runRight+"-o disk/r.json"+keep).exits(2, "no space left")
	if strings.Contains(output, "pass") || d.read("kept") != old {
		t.Errorf("on a full disk, the earlier result became %q after:\n%s", d.read("kept"), output)
	}

	// The two saved buffers and the earlier result take all 32 pages. The saved program and expected values lie elsewhere.
	const saved = "disk/faults/right/default/n=15328"
	filling := "mkdir -p program expected " + saved + " && ln -s ../../../../../program ../../../../../expected " + saved + " && " +
		runRight + "--param n=15328 --save disk -o disk/r.json"
	d.start(onSmallDisk+earlier+"echo >disk/filler && "+filling+keep).exits(2, "no space left", "faults/right/default/n=15328  pass")
	if d.read("kept") != old {
		t.Errorf("on a disk that filled, the earlier result became %q", d.read("kept"))
	}
}

func TestComparisonIsPrintedThoughItCannotBeSaved(t *testing.T) {
	d := newDesk(t)
	d.start(runRight + "-o base.json").exits(0)
	for first, line := range map[string]string{
		"out/r.json":   "suite compare base.json --max-rounds 6",
		"out/r-a.json": "suite ab faults --variant right --max-rounds 6",
	} {
		p := d.start(line + " --rounds 6 --cache warm -o out/r.json")
		d.awaitFile(first)
		d.must(os.Rename(d.path("out"), d.path(filepath.Base(first))))
		p.exits(2, "cannot write the result", "Judged at a threshold of")
	}
}

func TestTwoRunsAtOnce(t *testing.T) {
	d := newDesk(t)
	first, _ := d.stuck("")
	before := d.read("out/r.json")
	d.must(os.Symlink("out/r.json", d.path("link.json")))
	for _, line := range []string{runRight + "-o out/r.json", runRight + "-o link.json", "suite run --resume out/r.json"} {
		d.start(line).exits(2, "another run is writing to it")
	}
	if d.read("out/r.json") != before {
		t.Error("the first run's result was changed")
	}

	a, b := d.start(runRight+"--strict"), d.start(runRight+"--strict")
	a.exits(4, "another run of suite is using the same device")
	b.exits(4, "faults/right/default: warning: another run")
	if files, _ := filepath.Glob(d.path("results/*.json")); len(files) != 2 {
		t.Errorf("two runs left %v", files)
	}

	d.must(first.cmd.Process.Kill())
	first.exits(-1)
	d.start(runRight + "--strict -o out/r.json").exits(0)
}

func TestResumingAFinishedRunStillWritesTheNewFile(t *testing.T) {
	d := newDesk(t)
	d.start(runRight + "-o r.json").exits(0)
	d.start("suite run --resume r.json -o copy.json").exits(0, "the result is in copy.json")
	d.wantStatuses("copy.json", "pass")
}

func TestResume(t *testing.T) {
	d := newDesk(t)
	p := d.start(runRight + "--rounds 2 --param label=1,2,3 --define UNUSED=0.5 -o r.json")
	d.awaitFile("r.json")
	d.must(p.cmd.Process.Kill())
	p.exits(-1)
	interrupted, early := d.read("r.json"), d.result("r.json").Cases

	const resume = "suite run --resume r.json "
	for _, change := range []struct{ file, from, to, message string }{
		{"faults/copy.cl", "y[i] = x[i]", "y[i] = 0 + x[i]", "the sources of faults/right/default/label=1 have changed"},
		{"faults/benchmark.toml", `right = { `, `right = { defines = { A = 1 }, `, "the defines of"},
		{"faults/benchmark.toml", "n = 64", "n = 65", "the parameters of"},
		{"faults/benchmark.toml", `fill = "i"`, `fill = "i + 1"`, "the input of"},
		{"r.json", `"driver_version": "`, `"driver_version": "older `, "the device has changed"},
	} {
		undo := d.replace(change.file, change.from, change.to)
		want := d.read("r.json")
		d.start(resume).exits(2, change.message)
		if d.read("r.json") != want {
			t.Errorf("a refusal (%s) changed the result", change.message)
		}
		undo()
	}
	d.start(resume+"--rounds 3").exits(2, "leave out --rounds")

	d.start(resume).exits(0, "the result is in r.json")
	finished := d.wantStatuses("r.json", "pass", "pass", "pass")
	for i, c := range finished.Cases {
		if len(c.Rounds) != 2 || i < len(early) && !slices.Equal(c.Rounds[0], early[i].Rounds[0]) {
			t.Errorf("%s should keep its round and have two:\n%s\nbecame\n%s", c.ID, interrupted, d.read("r.json"))
		}
	}
	if finished.Unfinished {
		t.Error("the result is still marked as unfinished")
	}

	whole := d.read("r.json")
	d.start(resume).exits(0, "label=3")
	if d.read("r.json") != whole {
		t.Error("resuming a finished run changed its result")
	}
}

func TestExportRefusesALargeCaseBeforeRunningIt(t *testing.T) {
	d := newDesk(t)
	d.replace("faults/benchmark.toml", "[buffers]", "[buffers]\n"+`z = { type = "uchar", count = 2200000000 }`)
	p := d.start("suite export faults --variant stuck -o out")
	p.exits(2, "past the limit of 2.0 GiB")
	if kib := p.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; kib > 1<<20 {
		t.Errorf("it took %d MiB", kib>>10)
	}
}

func TestAdviceCanBePasted(t *testing.T) {
	d := newDesk(t)
	const path = "my runs/$(echo it's).json"
	d.env = append(d.env, "RESULT="+path)
	p := d.start(runRight + `--rounds 50 -o "$RESULT"`)
	d.awaitFile(path)
	d.must(p.cmd.Process.Signal(os.Interrupt))
	for _, output := range []string{p.exits(130), d.start(`suite compare "$RESULT" "$RESULT"`).finish()} {
		_, advice, _ := strings.Cut(output, `"suite run --resume `)
		advice, _, _ = strings.Cut(advice, `" finishes it`)
		if got := d.start("printf %s. " + advice).exits(0); got != path+"." {
			t.Errorf("the shell reads %q in:\n%s", got, output)
		}
	}
}

func TestResumeAdviceNamesAFolderOutsideTheWorkingOne(t *testing.T) {
	d := newDesk(t)
	d.must(os.Mkdir(d.path("work"), 0o755))
	p := d.start("env -C work suite run ../faults --variant right --rounds 8 --cache warm --patience 0 -o r.json")
	d.awaitFile("work/r.json")
	d.must(p.cmd.Process.Signal(os.Interrupt))
	_, advice, _ := strings.Cut(p.exits(130), `r.json: "`)
	advice, _, _ = strings.Cut(advice, `" finishes it`)
	d.start("env -C work "+advice).exits(0, "the result is in r.json")
}
