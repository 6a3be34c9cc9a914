package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These flags make the guides' commands cheap.
const (
	quickly   = " --quick --cache warm"
	fewRounds = " --rounds 1 --cache warm --patience 0"
	smallScan = "scan --dataset small"
)

// The tutorial needs no Go on the PATH.
func TestTutorial(t *testing.T) {
	d := newDesk(t)
	d.needNumPy()
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, "go"))
		return err == nil && dir != "/usr/bin" && dir != "/bin"
	})
	d.env = append(d.env, "PATH="+strings.Join(path, ":"))
	d.follow("tutorial.md",
		`"python3"`, `"`+debianPython+`"`,
		"run peak softmax", "run softmax"+fewRounds,
		"run softmax", "run softmax"+fewRounds,
		// The budget would otherwise set the time limit.
		"tune softmax", "tune softmax --budget 5s --timeout 3m"+fewRounds,
		"compare before.json", "compare before.json --max-rounds 1",
	)
}

func TestHostDriverGuide(t *testing.T) {
	d := newDesk(t)
	root, err := filepath.Abs("..")
	d.must(err)
	d.env = append(d.env, "GOPROXY=off", "MODULE="+root)
	d.follow("adding-a-benchmark.md", "PATH/TO/clsuite", `"$MODULE"`)
	d.start("suite check ./twice").exits(0)
}

func TestRuntimeGuide(t *testing.T) {
	d := newDesk(t)
	d.installPoCL("old")
	d.installPoCL("new")
	d.env = append(d.env, "OLD="+d.path("old"), "NEW="+d.path("new"))
	d.start("git init").exits(0)
	d.start("git -c user.name=test -c user.email=test@example.com commit --allow-empty -m Begin").exits(0)
	d.follow("runtime-guide.md",
		"check --all", "check scan --case '*/portable/small'",
		"run --all", "run axpy --dataset small"+fewRounds,
		"ab --all", "ab "+smallScan+quickly,
		"ab scan/cpu/default", "ab scan/cpu/small"+quickly,
	)
	if d.read("history.html") == "" || d.read("bug/case.c") == "" {
		t.Errorf("the guide left only %v", d.list("."))
	}
}

func TestHardwareGuide(t *testing.T) {
	d := newDesk(t)
	newCluster(d, 2)
	d.follow("hardware-guide.md",
		"run -o", "run scan/portable/small"+quickly+" -o",
		"run --all", "run "+smallScan+quickly,
		"peak membw sgemm --dataset large", smallScan+" --cache warm --patience 0",
		"--duration 1h", "--duration 1s --param share=0.001",
		"n[1-64]", "n[1-2]",
	)
	d.wantStatuses("delivery/n2-0.json", "pass")
	d.wantStatuses("burn-in/n2-0.json", "pass")
}

func TestResearchGuide(t *testing.T) {
	d := newDesk(t)
	datasets := os.Getenv("SUITE_TEST_DATASETS")
	d.env = append(d.env, "SUITE_MIRROR=file://"+datasets)
	edits := []string{
		"run --all", "run " + smallScan + quickly,
		"run sort --param 'n=1024..16777216*4'", "run scan --param 'n=1024..16384*4'" + quickly,
		"run histo", "run histo" + quickly,
	}
	if datasets == "" {
		edits = append(edits, "parboil-default", "small")
	}
	d.follow("research-guide.md", edits...)
	if !strings.Contains(d.read("speed-up.svg"), "<svg") || !strings.Contains(d.read("rounds.csv"), "n=16384") {
		t.Errorf("the guide's figure or table is not whole. It left %v", d.list("."))
	}
}
