package job

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// LaunchesSHA256 identifies the host driver's part in a case: the buffers, the layout in which it gives
// the input, the defines as it fitted them, and the steps.
func (j *Job) LaunchesSHA256() string {
	sum := sha256.New()
	fmt.Fprintln(sum, j.Defines, j.Language)
	if j.TimesCalls() {
		fmt.Fprintln(sum, j.Submission)
	}
	for _, b := range j.Buffers {
		fmt.Fprintln(sum, b.Name, b.DType, b.Count, b.OnHost())
		if b.Place > PageLocked {
			fmt.Fprintln(sum, b.Place)
		}
		if b.Image != nil {
			fmt.Fprintln(sum, *b.Image)
		}
		if b.Derived && b.Contents != nil {
			// Writing to a hash never fails.
			_ = b.WriteContents(sum)
		}
	}
	for step := range j.AllSteps() {
		describe(sum, step)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func describe(w io.Writer, step Step) {
	fmt.Fprintln(w, step.Queue, step.Kernel, step.Global, step.Local)
	if step.Offset != nil {
		fmt.Fprintln(w, "from", step.Offset)
	}
	for _, arg := range step.Args {
		if arg.Name != "" {
			fmt.Fprint(w, arg.Name, "=")
		}
		switch {
		case arg.Part != nil:
			fmt.Fprintln(w, arg.Buffer.Name, *arg.Part)
		case arg.Buffer != nil:
			fmt.Fprintln(w, arg.Buffer.Name)
		case arg.Sampler != nil:
			fmt.Fprintln(w, *arg.Sampler)
		default:
			fmt.Fprintf(w, "%d %T %[2]v\n", arg.LocalBytes, arg.Value)
		}
	}
	if transfer := step.Transfer; transfer != nil {
		fmt.Fprintln(w, transfer.To.Name, transfer.From.Name)
		if transfer.Bytes < transfer.To.Size() || transfer.Mapped {
			fmt.Fprintln(w, transfer.Part, transfer.Mapped)
		}
	}
	if step.Flush || step.Wait {
		fmt.Fprintln(w, step.Flush, step.Wait)
	}
	if loop := step.Loop; loop != nil {
		if loop.Until != nil {
			for _, read := range loop.Until.Reads {
				fmt.Fprint(w, read.From.Name, " ")
			}
		}
		fmt.Fprintln(w, loop.Limit)
	}
}
