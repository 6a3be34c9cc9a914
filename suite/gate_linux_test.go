package main

import (
	"os"
	"strings"
	"testing"

	"clsuite/internal/imitate"

	"go.yaml.in/yaml/v3"
)

// documentedSteps returns the scripts of the CI job in docs/runtime-guide.md, by their names.
func documentedSteps(d *desk) map[string]string {
	page, err := os.ReadFile("../docs/runtime-guide.md")
	d.must(err)
	_, text, _ := strings.Cut(string(page), "```yaml\n")
	text, _, _ = strings.Cut(text, "```")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	d.must(yaml.Unmarshal([]byte(text), &workflow))
	scripts := map[string]string{}
	for _, step := range workflow.Jobs["clsuite"].Steps {
		scripts[step.Name] = step.Run
	}
	return scripts
}

// The installed PoCL stands for both builds, and the imitation layer for a change that breaks it.
func TestTheDocumentedJobGatesAChangeToARuntime(t *testing.T) {
	d := newDesk(t)
	scripts := documentedSteps(d)
	step := func(name string, env ...string) *process {
		if !strings.Contains(scripts[name], "suite ") {
			t.Fatalf("the job has no step %q that calls suite", name)
		}
		d.write("step.sh", scripts[name])
		return d.start("env " + strings.Join(env, " ") + " bash -e step.sh")
	}
	for _, side := range []string{"base", "change"} {
		d.installPoCL(side + "/install/etc/OpenCL/vendors")
	}
	d.write("spin/benchmark.toml", spinManifest)
	d.write("spin/spin.cl", spinKernel("100"))
	d.write("known/benchmark.toml", strings.Replace(spinManifest, `name = "spin"`, `name = "known"`, 1))
	d.write("known/spin.cl", "kernel void spin(global uint *y) { y[get_global_id(0)] = 7; }")
	d.env = append(d.env, "CASES=./spin ./known --param n=1024", "GITHUB_STEP_SUMMARY=summary.md")

	step("List the known failures").exits(0, "wrong")
	step("Find new failures", imitate.Env(t, "SHIM_KERNEL=spin", "SHIM_DROP_LAUNCH=1-1000")...).
		exits(1, "1 failed", "For a reproducer: ")
	step("Report").exits(0)
	step("Find new failures").exits(0, "known-failure")
	// No load on the machine reaches this threshold.
	step("Find slowdowns", "'CASES=./spin ./known --quick --cache warm --threshold 10000%'").exits(0, "known-failure")
	step("Report").exits(0)
	if !strings.Contains(d.read("summary.md"), "| spin/portable/default |") || d.read("out/failures.html") == "" {
		t.Errorf("the reports are not whole. The summary is:\n%s", d.read("summary.md"))
	}
	step("List the known failures", "CASES=./absent").exits(1)
}
