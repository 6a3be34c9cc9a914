package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"clsuite/internal/imitate"
)

func TestDefaultVariantsRunOnImitatedDevices(t *testing.T) {
	skipIfShort(t)
	needFP64 := []string{"math/portable/small/function=log,type=double", "peak/portable/small/limit=fp64", "tpacf/gpu/small"}
	for _, device := range []struct {
		imitate.Card
		skipped  []string
		badClock bool
	}{
		{Card: imitate.InstinctMI210},
		{Card: imitate.IrisXe, skipped: needFP64},
		{Card: imitate.AppleM1, skipped: needFP64, badClock: true},
		{Card: imitate.VideoCoreIV, skipped: needFP64},
	} {
		t.Run(device.Name, func(t *testing.T) {
			d := newDesk(t)
			d.env = append(d.env, imitate.Env(t, device.Without("cl_khr_fp16").Settings()...)...)
			const run = " suite run --dataset small --rounds 1 --cache warm "
			// Without optimisation, PoCL takes minutes over the first launch of fft's kernel.
			d.start("env " + imitate.Unoptimised + run + "--all --skip 'fft/*' -o r.json").exits(0)
			d.start(run + "fft -o fft.json").exits(0)
			var skipped []string
			for _, c := range append(d.result("r.json").Cases, d.result("fft.json").Cases...) {
				// No imitation gains halves, dot products or matrix units.
				if c.Status == "skipped" && regexp.MustCompile(`^peak/.*(fp16|int8)$`).MatchString(c.ID) {
					continue
				}
				if c.Status == "skipped" {
					skipped = append(skipped, c.ID)
					t.Log(c.ID, c.Message)
					continue
				}
				if (c.TimingMethod == "wall-clock") != (device.badClock || strings.HasPrefix(c.ID, "overhead/")) {
					t.Errorf("%s is timed by %s", c.ID, c.TimingMethod)
				}
				if slices.Contains(c.WarningCodes, "variant-fallback") {
					t.Errorf("%s has the warnings %v", c.ID, c.WarningCodes)
				}
			}
			if !slices.Equal(skipped, device.skipped) {
				t.Errorf("skipped %v, want %v", skipped, device.skipped)
			}
			// On the other cards, some cases are planned again once their kernels are built.
			if device.Name == imitate.InstinctMI210.Name {
				d.wantKernelsOf("r.json")
			}
		})
	}
}

// wantKernelsOf requires the programs that are planned without data to have the defines with which a result's cases ran.
func (d *desk) wantKernelsOf(result string) {
	d.start("suite export --kernels --all --dataset small -o kernels").exits(0, "limit=matrix_fp16 is skipped")
	var ran struct {
		Cases []struct {
			ID, Status string
			Defines    map[string]any
		}
	}
	d.must(json.Unmarshal([]byte(d.read(result)), &ran))
	for _, c := range ran.Cases {
		source := d.read("kernels/" + c.ID + "/kernels.cl")
		if (source == "") != (c.Status == "skipped") {
			d.Errorf("%s has the status %s, and a source of %d bytes", c.ID, c.Status, len(source))
		}
		for name, value := range c.Defines {
			number, isNumber := value.(float64)
			if isNumber && source != "" && !strings.Contains(source, fmt.Sprintf("#define %s %.0f\n", name, number)) {
				d.Errorf("%s ran with %s=%v, which its exported source lacks", c.ID, name, value)
			}
		}
	}
}

// Under Slurm a card's index changes from one job to the next.
func TestResumeFindsTheSameCard(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, imitate.Env(t, "SHIM_DEVICES=2", "SHIM_TYPE=gpu")...)
	p := d.start("env SHIM_UUID=1,2 " + runRight + "--device 0 --rounds 3 --param label=1,2 -o r.json")
	d.awaitFile("r.json")
	d.must(p.cmd.Process.Kill())
	p.exits(-1)
	d.start("env SHIM_UUID=3,4 suite run --resume r.json").exits(2, "the device has changed", "00000000-0100")
	d.start("env SHIM_UUID=2,1 suite run --resume r.json").exits(0)
	if d.wantStatuses("r.json", "pass", "pass"); !strings.Contains(d.read("r.json"), `"index": 1`) {
		t.Errorf("the run did not move to the card's new index:\n%s", d.read("r.json"))
	}
}

func TestRunsWaitOnlyForTheirOwnCard(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, imitate.Env(t, "SHIM_TYPE=gpu", "SHIM_UUID=1")...)
	d.stuck("")
	if output := d.start("env SHIM_UUID=2 " + runRight + "-o other.json").exits(0); strings.Contains(output, "another run") {
		t.Errorf("a run on another card was disturbed:\n%s", output)
	}
	d.start(runRight+"--timeout 20s -o same.json").exits(0, "another run kept the GPU busy")
}

func TestACardThatHangsCostsOnlyItsOwnResult(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, imitate.Env(t, "SHIM_DEVICES=2", "SHIM_TYPE=gpu", "SHIM_UUID=1,2", "SHIM_HANG=1,0", "SUITE_HOST=n")...)
	p := d.start(runRight + "--device all --param label=1,2 -o out")
	d.await("the other card's result", func() bool { return d.read("out/n-1.json") != "" && !d.result("out/n-1.json").Unfinished })
	d.must(p.cmd.Process.Signal(os.Interrupt))
	p.exits(130)
	d.wantStatuses("out/n-1.json", "pass", "pass")

	d.start(runRight+"--device all --param label=1,2,3,4 --timeout 1s -o out").exits(1, "seems to hang")
	d.wantStatuses("out/n-0.json", "timeout", "timeout", "timeout", "error")
}

func TestLocalArraysShrinkWhereACompilerCountsMore(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, imitate.Env(t, "SHIM_LOCAL_MEM=32768", "SHIM_KERNEL_LOCAL_TIMES=2", "SHIM_MAX_GROUP=4")...)
	d.start("suite check trinv/portable/small/block=128 --json").exits(0, `"status": "pass"`, `"INNER": 32`)
}
