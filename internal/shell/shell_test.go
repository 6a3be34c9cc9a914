package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestAnInteractiveShellGetsEachWordBack(t *testing.T) {
	words := []string{
		"", "my runs/$(echo X).json", "it's", `it's "$HOME"!`, "a!b", "!!", "~/x", "a=~/x", "*", "{a,b}", "#", "`id`",
		"a\nb", "a\tb", "\x1b[2J", "caf\xe9", "узел", `back\slash`, "--build-options=-D A=1;", "if",
	}
	line := Join(words...)
	if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
		t.Errorf("%q cannot be printed as it is", line)
	}
	bash := exec.Command("bash", "--norc", "--noediting")
	bash.Stdin = strings.NewReader("set -o history -o histexpand\nprintf '%s\\0' " + line + "\n")
	bash.Env = []string{"HISTFILE="}
	output, err := bash.Output()
	got := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
	if err != nil || !slices.Equal(got, words) {
		t.Errorf("%s gives %q, %v", line, got, err)
	}
}

func TestPlainWordsStayPlain(t *testing.T) {
	const want = "suite export scan/cpu/small/n=1025 --define=A=1 ./-x"
	if got := Join("suite", "export", "scan/cpu/small/n=1025", "--define=A=1") + " " + Path("-x"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAStoredCommandNamesTheHomeFolderByItsVariable(t *testing.T) {
	t.Setenv("HOME", "/home/a user")
	const want = `--benchmarks="$HOME"/'my kernels' -I"$HOME"/x '~/y'`
	if got := JoinForResult("--benchmarks=/home/a user/my kernels", "-I/home/a user/x", "~/y"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVariablesPrecedeACommandInEachShell(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	defer func(was dialect) { native = was }(native)
	pairs, words := []string{"A=1", "SECRET=x", "B=/home/ada/b"}, []string{`C:\k\a.json`, "n=1,m=2", "-I.", "$a `\"b\"\n"}
	for shell, want := range map[dialect]string{
		bash{}:       `env A=1 SECRET="$SECRET" B="$HOME"/b 'C:\k\a.json' n=1,m=2 -I. $'$a ` + "`" + `"b"\n'`,
		powerShell{}: `${env:A}="1"; ${env:B}="$HOME\b"; C:\k\a.json "n=1,m=2" "-I." "` + "`$a ```\"b`\"$([char]10)\"",
	} {
		native = shell
		if got := WithVariables(pairs, func(name string) bool { return name != "SECRET" }, JoinForResult(words...)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
