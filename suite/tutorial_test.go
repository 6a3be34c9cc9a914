package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A block is commands for the shell, or a file that the line before it names.
var block = regexp.MustCompile("(?s)(?:`([\\w./]+)`:\n\n)?```(sh|c|toml|go|python)\n(.*?)```")

func writeBlock(t *testing.T, path, text string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

var (
	// failing is a command whose comment says that it fails.
	failing = regexp.MustCompile(`(?m)^(.*?) +# exits with (\d)$`)
	// shownOutput is what the tutorial says that a command prints.
	shownOutput = regexp.MustCompile("(?s)```text\n(.*?)```")
	// cheaply takes few rounds. Tests share the cores, so any verdict on speed is allowed.
	cheaply = strings.NewReplacer(
		"run peak softmax", "run softmax"+fewRounds, "run softmax", "run softmax"+fewRounds,
		"tune softmax", "tune softmax --budget 5s"+fewRounds,
		"compare before.json", "compare before.json --max-rounds 1 || [ $? -ge 3 ]",
		`"python3"`, `"`+debianPython+`"`,
	)
)

const (
	fewRounds    = " --rounds 1 --cache warm --patience 0 --timeout 3m"
	debianPython = "/usr/bin/python3"
)

// TestTutorial follows the tutorial in an empty folder, with no Go on the PATH.
func TestTutorial(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	if exec.Command(debianPython, "-c", "import numpy").Run() != nil {
		t.Skip("python3-numpy is not installed")
	}
	page, err := os.ReadFile("../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, "go"))
		return err == nil && dir != "/usr/bin" && dir != "/bin"
	})
	work := t.TempDir()
	env := append(os.Environ(), "PATH="+strings.Join(path, string(filepath.ListSeparator)), "SUITE_CACHE="+t.TempDir(), "TMPDIR="+t.TempDir())

	var printed strings.Builder
	for _, match := range block.FindAllStringSubmatch(string(page), -1) {
		name, language, text := match[1], match[2], cheaply.Replace(match[3])
		if language != "sh" {
			wantOnlyMarkedChanges(t, filepath.Join(work, name), text)
			writeBlock(t, filepath.Join(work, name), text)
			continue
		}
		shell := exec.Command("sh", "-exc", failing.ReplaceAllString(text, "$1 && exit 9 || [ $$? = $2 ]"))
		shell.Dir, shell.Env = work, env
		output, err := shell.CombinedOutput()
		if printed.Write(output); err != nil {
			t.Fatalf("%v:\n%s", err, output)
		}
	}

	// Numbers may differ, and an ellipsis stands for anything.
	particulars := regexp.MustCompile(`0x[0-9a-f]+|\b[0-9a-f]{8}\b|\d+|NaN`)
	output := particulars.ReplaceAllString(printed.String(), "0")
	for _, match := range shownOutput.FindAllStringSubmatch(string(page), -1) {
		for _, part := range strings.FieldsFunc(match[1], func(r rune) bool { return r == '\n' || r == '…' }) {
			if !strings.Contains(output, particulars.ReplaceAllString(strings.TrimSpace(part), "0")) {
				t.Errorf("no command prints %q", part)
			}
		}
	}
	if t.Failed() {
		t.Log(&printed)
	}
}

// wantOnlyMarkedChanges holds the page's version of a drafted file to the draft, except in lines with a comment.
func wantOnlyMarkedChanges(t *testing.T, path, text string) {
	t.Helper()
	draft, err := os.ReadFile(path)
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); err == nil && !strings.Contains(line, "#") && !strings.Contains(string(draft), line) {
			t.Errorf("the page shows %q, which the draft lacks:\n%s", line, draft)
		}
	}
}
