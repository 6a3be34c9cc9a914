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
	const blockBytes = 1 << 20
	sum := sha256.New()
	fmt.Fprintln(sum, j.Defines, j.Language)
	for _, b := range j.Buffers {
		fmt.Fprintln(sum, b.Name, b.DType, b.Count, b.OnHost)
		if !b.Derived || b.Contents == nil {
			continue
		}
		room := make([]byte, min(blockBytes, b.Size()))
		for offset := 0; offset < b.Size(); offset += blockBytes {
			sum.Write(b.Contents(offset, room[:min(blockBytes, b.Size()-offset)]))
		}
	}
	describeSteps(sum, j.Steps)
	return hex.EncodeToString(sum.Sum(nil))
}

func describeSteps(w io.Writer, steps []Step) {
	for _, step := range steps {
		fmt.Fprintln(w, step.Queue, step.Kernel, step.Global, step.Local)
		for _, arg := range step.Args {
			if arg.Buffer != nil {
				fmt.Fprintln(w, arg.Buffer.Name)
			} else {
				fmt.Fprintf(w, "%d %T %[2]v\n", arg.LocalBytes, arg.Value)
			}
		}
		if transfer := step.Transfer; transfer != nil {
			fmt.Fprintln(w, transfer.To.Name, transfer.From.Name)
		}
		if loop := step.Loop; loop != nil {
			fmt.Fprintln(w, loop.Flag.Name, loop.Limit)
			describeSteps(w, loop.Body(0))
		}
	}
}
