package measure

import (
	"testing"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
)

// FuzzFindings requires that whatever Oclgrind says, a failure has a message and never becomes a pass.
func FuzzFindings(f *testing.F) {
	f.Add("\nInvalid read of size 4 at 0x20\n\tEntity: Global(1,0,0)\n\t  %1 = load\n\tAt line 1 (column 3) of k.cl:\n\t  x\n\n", "#line 1 \"k.cl\"\nx\n")
	f.Add("1 warning generated.\n", "")
	f.Add("OCLGRIND FATAL ERROR\n\tAt line 99999999999999999999 (column 0) of :\n", "#line 0")
	f.Fuzz(func(t *testing.T, stderr, source string) {
		if got, _ := withFindings(protocol.Verdict{Status: record.Pass}, stderr, source); got.Status != record.Pass && got.Message == "" {
			t.Errorf("%s without a message", got.Status)
		}
		if got, _ := withFindings(protocol.Verdict{Status: record.Wrong}, stderr, source); !got.Status.Failed() {
			t.Errorf("a wrong answer became %s", got.Status)
		}
	})
}
