package harness

import (
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
)

// Upload adds to the sample a copy from the host to the device. It makes from a buffer in the
// host's page-locked memory, which is not for kernels.
func Upload[T verify.Number](c *Case, to, from *Buffer[T]) {
	from.declared.OnHost = true
	c.transfer(to.declared, from.declared)
}

// Download adds to the sample a copy from the device to the host. It makes to a buffer in the
// host's page-locked memory, which is not for kernels.
func Download[T verify.Number](c *Case, to, from *Buffer[T]) {
	to.declared.OnHost = true
	c.transfer(to.declared, from.declared)
}

func (c *Case) transfer(to, from *job.Buffer) {
	if to.Count != from.Count || to.OnHost == from.OnHost {
		job.Fault("a transfer from %s to %s needs buffers of one size, one on the host and one on the device", from.Name, to.Name)
	}
	j := c.job()
	j.Steps = append(j.Steps, job.Step{Placement: j.Next, Transfer: &job.Transfer{To: to, From: from}})
}
