package suitetest

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// An Edit replaces text that stands exactly once in a kernel. File is relative to the benchmark's
// folder, and may lie beside it, as "../blocks/vector.cl" does.
type Edit struct{ File, Old, New string }

// Edited returns a folder for --benchmarks that holds the benchmark with the edits made.
func Edited(t testing.TB, edits ...Edit) string {
	t.Helper()
	names, err := filepath.Glob("*.cl")
	must(t, err)
	files := map[string]string{}
	load := func(name string) string {
		key := path.Join(filepath.Base(ownFolder(t)), name)
		if _, loaded := files[key]; !loaded {
			text, err := os.ReadFile(name)
			must(t, err)
			files[key] = string(text)
		}
		return key
	}
	for _, name := range append(names, "benchmark.toml") {
		load(name)
	}
	for _, edit := range edits {
		key := load(edit.File)
		if count := strings.Count(files[key], edit.Old); count != 1 {
			t.Fatalf("%s holds %q %d times, want once", edit.File, edit.Old, count)
		}
		files[key] = strings.Replace(files[key], edit.Old, edit.New, 1)
	}
	return Folder(t, files)
}

// Wrong requires the one case that args select to be wrong once the edit is made.
func Wrong(t testing.TB, edit Edit, args ...string) Case {
	t.Helper()
	return failsAs(t, "wrong", edit, args)
}

// Faults breaks a kernel in each of the basic ways, and requires the matching status.
// statement writes element, which must be the last one of a global buffer of integers.
func Faults(t *testing.T, file, statement, element string, args ...string) {
	t.Helper()
	address := "((volatile global char *)&" + element + ")"
	for _, fault := range []struct{ name, status, code string }{
		{"wrong element", "wrong", statement + element + " ^= 1;"},
		{"unwritten element", "wrong", ""},
		{"write past the end", "wrong", statement + "(&" + element + ")[1] = 7;"},
		{"syntax error", "build-error", statement + "}}"},
		{"wild pointer", "crash", statement + address + "[1L << 46] = 1;"},
		{"endless loop", "timeout", statement + "for (;;) *" + address + " = 1;"},
	} {
		t.Run(fault.name, func(t *testing.T) {
			flags := args
			if fault.status == "timeout" {
				flags = slices.Concat(args, []string{"--timeout", "4s"})
			}
			failsAs(t, fault.status, Edit{file, statement, "{" + fault.code + "}"}, flags)
		})
	}
}

func failsAs(t testing.TB, status string, edit Edit, args []string) Case {
	t.Helper()
	outcome := Run(t, slices.Concat([]string{"--benchmarks", Edited(t, edit)}, args)...)
	if outcome.Exit != 1 || len(outcome.Cases) != 1 {
		t.Fatalf("exit code %d with %d cases, want 1 with one:\n%s", outcome.Exit, len(outcome.Cases), outcome.Stderr)
	}
	got := outcome.Cases[0]
	if got.Status != status || got.Message == "" {
		t.Errorf("%s is %s (%s), want %s with a message", got.ID, got.Status, got.Message, status)
	}
	if got.KernelNS != 0 || len(got.Rounds) > 0 {
		t.Errorf("%s failed, and yet has times", got.ID)
	}
	return got
}

// Contradicted requires a right answer to be wrong by the output that the dataset in folder stores.
func Contradicted(t testing.TB, folder string, args ...string) {
	t.Helper()
	outcome := Run(t, slices.Concat([]string{"--dataset", folder}, args)...)
	if len(outcome.Cases) != 1 || outcome.Cases[0].Status != "wrong" || !strings.Contains(outcome.Cases[0].Message, "(by ") {
		t.Errorf("got %+v, want one case that is wrong by the stored output:\n%s", outcome.Cases, outcome.Stderr)
	}
}
