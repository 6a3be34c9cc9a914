package check

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
)

// A checkIdentity gathers what a case's outputs are held to, so that a comparison can tell when that has changed.
type checkIdentity struct {
	// tolerances leaves out the exact outputs, so that adding an exact output does not count as a changed tolerance.
	tolerances, expectations []string
}

func (id *checkIdentity) add(b *job.Buffer, result verify.Result) {
	switch {
	case b.Tolerance != "":
		id.tolerances = append(id.tolerances, b.Name+": "+b.Tolerance)
	case result.Allowance > 0:
		id.tolerances = append(id.tolerances, fmt.Sprintf("%s: mean %.2g", b.Name, result.Allowance/float64(b.Count)))
	}
	if b.Expectation != "" {
		id.expectations = append(id.expectations, b.Name+"="+b.Expectation)
	}
}

func (id *checkIdentity) tolerance() string {
	if len(id.tolerances) == 0 {
		return "exact"
	}
	return strings.Join(slices.Sorted(slices.Values(id.tolerances)), ", ")
}

func (id *checkIdentity) expectationSHA256() string {
	if len(id.expectations) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(id.expectations)), "\n"))))
}
