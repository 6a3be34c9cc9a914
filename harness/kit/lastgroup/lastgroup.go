// Package lastgroup is the host's side of blocks/last_group.cl.
package lastgroup

import (
	"clsuite/harness"
	"clsuite/harness/kit/fence"
	"clsuite/harness/verify"
)

// Tickets declares counters for finishes_last: one for each set of work-groups.
func Tickets(c *harness.Case, sets int) *harness.Buffer[uint32] {
	fence.Use(c)
	return Zeros[uint32](c, "tickets", sets)
}

// Zeros declares working memory that a launch finds zero and must leave so. The harness does not
// restore it between executions, and a case that leaves it changed is wrong.
func Zeros[T verify.Number](c *harness.Case, name string, count int) *harness.Buffer[T] {
	return harness.Derived(c, name, make([]T, count))
}
