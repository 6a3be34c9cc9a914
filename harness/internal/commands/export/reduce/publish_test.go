//go:build unix

package reduce

import (
	"os"
	"strings"
	"testing"

	"clsuite/harness/internal/measure"
)

// The report's commands are run in its own folder, and not where the reduction was.
func TestACommandFindsItsRuntimeFromAnyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("good", 0o700); err != nil {
		t.Fatal(err)
	}
	got := commandOn(measure.Runtime{Env: []string{"OCL_ICD_VENDORS=good/", "POCL_DEVICES=good"}}, "make run")
	if !strings.Contains(got, "/good/") || !strings.Contains(got, "POCL_DEVICES=good") {
		t.Errorf("the command is %s", got)
	}
}
