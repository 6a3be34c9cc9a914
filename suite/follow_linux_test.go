package main

import (
	"os"
	"regexp"
	"strings"
)

var (
	// A block is commands for the shell, what they print, or a file that the line before it names.
	block = regexp.MustCompile("(?s)(?:`([\\w./]+)`:\n\n)?```(\\w*)\n(.*?)```")
	// failing is a command whose comment says that it fails.
	failing = regexp.MustCompile(`(?m)^(.*?) +# exits with (\d)$`)
	// particulars differ from one run or machine to the next.
	particulars = regexp.MustCompile(`0x[0-9a-f]+|\b[0-9a-f]{8}\b|\d+|NaN`)
)

// steadySuite keeps luck and the machine's load out of the guides' exit codes:
//   - The second input is always the same.
//   - ab finds no change, since no two rounds within the time limit can differ by its threshold.
//   - The commands that judge stored times, a short burn or a tiny fleet may say "slower" or "cannot vouch".
const steadySuite = `suite() {
	case "$1 $2" in
	run\ * | check\ * | tune\ * | export\ * | burn\ * | compare\ * | "fleet run" | "fleet burn") set -- "$@" --seed 1 ;;
	ab\ *) set -- "$@" --seed 1 --threshold 1e12% ;;
	esac
	local code=0
	command suite "$@" || code=$?
	case $1:$code in
	compare:[34] | history:[34] | burn:[34] | fleet:[34] | report:[34]) ;;
	*) return $code ;;
	esac
}
`

// follow does as a guide says: it writes the files, runs the commands in order, and looks for the output that the
// page shows. The pairs of edits make the commands cheap.
func (d *desk) follow(guide string, edits ...string) {
	d.Helper()
	page, err := os.ReadFile("../docs/" + guide)
	d.must(err)
	edited := strings.NewReplacer(edits...)
	var printed, shown string
	for _, match := range block.FindAllStringSubmatch(string(page), -1) {
		switch name, language, text := match[1], match[2], match[3]; {
		case language == "sh":
			d.write("step.sh", steadySuite+failing.ReplaceAllString(edited.Replace(text), "$1 && exit 9 || [ $$? = $2 ]"))
			printed += d.start("bash -ex step.sh").exits(0)
		case language == "text":
			shown += text
		case name != "":
			d.wantOnlyMarkedChanges(name, text)
			d.write(name, edited.Replace(text))
		}
	}
	if printed == "" {
		d.Fatalf("%s has no commands", guide)
	}
	d.wantShown(printed, shown)
}

// wantShown requires each line of shown among what was printed. An ellipsis stands for anything.
func (d *desk) wantShown(printed, shown string) {
	d.Helper()
	general := particulars.ReplaceAllString(printed, "0")
	for _, part := range strings.FieldsFunc(shown, func(r rune) bool { return r == '\n' || r == '…' }) {
		if !strings.Contains(general, particulars.ReplaceAllString(strings.TrimSpace(part), "0")) {
			d.Fatalf("no command prints %q:\n%s", part, printed)
		}
	}
}

// wantOnlyMarkedChanges holds the page's version of a drafted file to the draft, except in lines with a comment.
func (d *desk) wantOnlyMarkedChanges(name, text string) {
	d.Helper()
	draft := d.read(name)
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); draft != "" && !strings.Contains(line, "#") && !strings.Contains(draft, line) {
			d.Errorf("the page shows %q, which the draft lacks:\n%s", line, draft)
		}
	}
}
