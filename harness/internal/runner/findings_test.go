package runner

import (
	"strings"
	"testing"

	"clsuite/harness/internal/record"
)

const (
	checkedSource = "#line 1 \"/k/a.cl\"\nfirst;\n  second;\n"
	invalidRead   = "\nInvalid read of size 4 at global memory address 0x10\n\tKernel: k\n\tEntity: Global(3,0,0)\n" +
		"\t  %1 = load i32\n\tAt line 2 (column 3) of k/a.cl:\n\t  first;\n\t\n"
)

func TestFindings(t *testing.T) {
	const report = "Oclgrind: Invalid read of size 4 at global memory address 0x10\n  Kernel: k\n  Entity: Global(3,0,0)\n  at /k/a.cl:2:3: second;"
	again := strings.NewReplacer("0x10", "0x14", "(3,", "(4,").Replace(invalidRead)
	pass := record.Case{Status: record.Pass}
	for _, test := range []struct {
		found   record.Case
		stderr  string
		status  record.Status
		message string
	}{
		{pass, "2 warnings generated.", record.Pass, ""},
		{pass, "1 warning generated.\n" + invalidRead + again + "\nOclgrind: 2 errors generated", record.Wrong, report},
		{record.Case{Status: record.Wrong, Message: "y: 1 of 4 wrong"}, invalidRead, record.Wrong, report + "\ny: 1 of 4 wrong"},
		{pass, "OCLGRIND FATAL ERROR\nUnsupported\n\tKernel: k", record.Error, "Oclgrind: OCLGRIND FATAL ERROR\nUnsupported\n  Kernel: k"},
	} {
		if got := withFindings(test.found, test.stderr, checkedSource); got.Status != test.status || got.Message != test.message {
			t.Errorf("%q gives %s: %q", test.stderr, got.Status, got.Message)
		}
	}
}

func FuzzFindings(f *testing.F) {
	f.Add(invalidRead, checkedSource)
	f.Fuzz(func(t *testing.T, stderr, source string) {
		if got := withFindings(record.Case{Status: record.Pass}, stderr, source); (got.Status == record.Pass) != (got.Message == "") {
			t.Errorf("got %s: %q", got.Status, got.Message)
		}
	})
}
