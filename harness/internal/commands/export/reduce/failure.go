package reduce

import (
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

// A failure identifies how a runtime failed on a specimen. Two failures are equal if they are the same crash or the same
// error. A launch that ran to its end has the status Pass, whatever its outputs are.
type failure struct {
	status  record.Status
	inBuild bool
	// signature is the part of the message that names the fault, without what varies from one candidate to the next.
	signature string
}

var (
	// These lines tell a crash's cause: the signal, a failed assertion, or a compiler's last words.
	crashCause = regexp.MustCompile(`^the worker ended|^SIG[A-Z]+:|(?i:assert|fatal|unreachable|LLVM ERROR|what\(\))`)
	// The log's first error is the cause, and the others may follow from it.
	compilerError = regexp.MustCompile(`(?i)\berror( \w+)? *:|cannot find symbol|undefined (reference|symbol)`)
	// A place is a file with a line and a column, or a temporary file.
	place = regexp.MustCompile(`\S+:\d+(:\d+)?:?|\S*/\S+`)
	// A number that stands alone may be an address, a line or a register. An OpenCL error code is negative.
	number = regexp.MustCompile(`(^|[^-\w])(0x[0-9a-fA-F]+|t?\d+)\b`)
)

func failureOf(o measure.Observation) failure {
	f := failure{status: o.Status, inBuild: !o.Built}
	lines := strings.Split(o.Message, "\n")
	switch o.Status {
	case record.Pass, record.Timeout:
		return f
	case record.Crash:
		lines = slices.DeleteFunc(lines, func(line string) bool { return !crashCause.MatchString(line) })
	case record.BuildError:
		// The first line has the OpenCL call and its error code.
		if at := slices.IndexFunc(lines[1:], compilerError.MatchString); at >= 0 {
			lines = []string{lines[0], lines[1+at]}
		} else {
			lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "warning") })
		}
	}
	f.signature = withoutParticulars(strings.Join(lines, "\n"))
	return f
}

func withoutParticulars(text string) string {
	return number.ReplaceAllString(place.ReplaceAllString(text, ""), "$1")
}

// addsErrors reports whether a build log has an error that the original's lacks. Where no other compiler takes the
// program, nothing else keeps a candidate from falling apart after its first error.
func addsErrors(log, original string) bool {
	known := strings.Split(withoutParticulars(original), "\n")
	return slices.ContainsFunc(strings.Split(withoutParticulars(log), "\n"), func(line string) bool {
		return compilerError.MatchString(line) && !slices.Contains(known, line)
	})
}

// givesOutputs reports whether the launch ran to its end.
func (f failure) givesOutputs() bool { return f.status == record.Pass }

// String completes a sentence whose subject is the kernel.
func (f failure) String() string {
	switch {
	case f.givesOutputs():
		return "gives wrong results"
	case f.status == record.Timeout && f.inBuild:
		return "hangs the compiler"
	case f.status == record.Timeout:
		return "hangs"
	case f.status == record.Crash && f.inBuild:
		return "crashes the compiler"
	case f.status == record.Crash:
		return "crashes"
	case f.inBuild || f.status == record.BuildError:
		return "fails to build"
	}
	return "fails to launch"
}
