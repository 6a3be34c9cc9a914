package folder

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"clsuite/harness/internal/commands/capture/spool"
)

func TestHeadersThatMacrosNameAreKept(t *testing.T) {
	const source = `#define QUOTE(x) #x
#define PATH(x) QUOTE(x)
#include PATH(DIR/names.h)
#include CHOSEN
// #include "lib/private.h"
`
	const names = "#if WIDE\n#define CHOSEN <wide.h>\n#else\n#define CHOSEN PATH(DIR/narrow.h)\n#endif\n"
	for options, want := range map[string]string{"-DWIDE": "double x;", "": "float x;"} {
		application := t.TempDir()
		if err := os.CopyFS(application, fstest.MapFS{
			"lib/names.h": {Data: []byte(names)}, "lib/private.h": {},
			"lib/narrow.h": {Data: []byte(`#include "real.h"`)}, "lib/real.h": {Data: []byte("float x;")},
			"more/wide.h": {Data: []byte("double x;")},
		}); err != nil {
			t.Fatal(err)
		}
		unit := &spool.Unit{Source: source, Options: "-I more -DDIR=lib " + options, Folder: application}
		p, err := newProgram(&spool.Launch{Units: []*spool.Unit{unit}, Files: map[string]string{}, Includes: map[spool.Include]string{}})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := p.preprocess(); strings.TrimSpace(got) != want {
			t.Errorf("with %q the folder gives %q, want %q:\n%s", options, got, want, p.text())
		}
		if _, kept := p.files["private.h"]; kept {
			t.Error("a header that only a comment names is kept")
		}
	}
}
