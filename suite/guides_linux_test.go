package main

import (
	"os"
	"strings"
	"testing"
)

// smaller makes the guides' commands cheap: one benchmark, small data, few rounds, a short burn and two nodes.
var smaller = strings.NewReplacer(
	"check --all", "check scan --case '*/portable/small'",
	"suite run --all --compile", "suite run axpy --dataset small --rounds 1 --cache warm --patience 0 --compile",
	"suite run --all", "suite run scan --dataset small --quick --cache warm",
	"suite run sort --param 'n=1024..16777216*4'", "suite run scan --param 'n=1024..16384*4' --quick --cache warm",
	"suite run -o", "suite run scan/portable/small --quick --cache warm -o",
	"suite run histo", "suite run histo --quick --cache warm",
	"ab --all", "ab scan --dataset small --quick --cache warm --threshold 10000%",
	"ab scan/cpu/default", "ab scan/cpu/small --quick --cache warm --threshold 10000%",
	"peak membw sgemm --dataset large", "scan --dataset small --cache warm --patience 0",
	"--duration 1h", "--duration 1s --param share=0.001",
	"n[1-64]", "n[1-2]",
)

// Tests share the cores, and the fleet is too small to judge, so "slower" and "cannot vouch" are both allowed.
const lenientSuite = `suite() { command suite "$@" || case $? in 3 | 4) ;; *) return 1 ;; esac; }` + "\n"

// follow runs a guide's commands in order.
func (d *desk) follow(guide string, edits ...string) {
	page, err := os.ReadFile("../docs/" + guide)
	d.must(err)
	blocks := block.FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		d.Fatalf("%s has no commands", guide)
	}
	for _, match := range blocks {
		d.write("step.sh", lenientSuite+strings.NewReplacer(edits...).Replace(smaller.Replace(match[3])))
		d.start("bash -ex step.sh").exits(0)
	}
}

func TestRuntimeGuide(t *testing.T) {
	d := newDesk(t)
	d.installPoCL("old")
	d.installPoCL("new")
	d.env = append(d.env, "OLD="+d.path("old"), "NEW="+d.path("new"))
	d.start("git init").exits(0)
	d.start("git -c user.name=test -c user.email=test@example.com commit --allow-empty -m Begin").exits(0)
	d.follow("runtime-guide.md")
	if d.read("history.html") == "" || d.read("bug/case.c") == "" {
		t.Errorf("the guide left only %v", d.list("."))
	}
}

func TestHardwareGuide(t *testing.T) {
	d := newDesk(t)
	newCluster(d, 2)
	d.follow("hardware-guide.md")
	d.wantStatuses("delivery/n2-0.json", "pass")
	d.wantStatuses("burn-in/n2-0.json", "pass")
}

func TestResearchGuide(t *testing.T) {
	d := newDesk(t)
	datasets := os.Getenv("SUITE_TEST_DATASETS")
	d.env = append(d.env, "SUITE_MIRROR=file://"+datasets)
	if datasets == "" {
		d.follow("research-guide.md", "parboil-default", "small")
	} else {
		d.follow("research-guide.md")
	}
	if !strings.Contains(d.read("speed-up.svg"), "<svg") || !strings.Contains(d.read("rounds.csv"), "n=16384") {
		t.Errorf("the guide's figure or table is not whole. It left %v", d.list("."))
	}
}
