package worker

import (
	"bytes"
	"testing"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
)

func TestExpectedValuesKeepTheirOrderAcrossBlocksAndParts(t *testing.T) {
	const size, firstPart = 8, 5
	want := make([]int64, job.BlockBytes/size+2*firstPart)
	for i := range want {
		want[i] = 1<<60 + int64(i)
	}
	check := func(first int, block []byte) verify.Result {
		got, want := job.Elements[int64](block), want[first:][:len(block)/size]
		return verify.Exact(got[:firstPart], want[:firstPart]).Append(verify.Exact(got[firstPart:], want[firstPart:]))
	}
	for _, blockwise := range []bool{false, true} {
		b := &job.Buffer{DType: "<i8", ElementSize: size, Count: len(want), Check: check, Blockwise: blockwise}
		w := worker{job: &job.Job{Buffers: []*job.Buffer{b}}}
		var file bytes.Buffer
		if err := w.writeExpected(&file, b); err != nil || !bytes.Equal(file.Bytes(), job.Bytes(want)) {
			t.Errorf("with Blockwise %t, the file's %d bytes are not the right values (%v)", blockwise, file.Len(), err)
		}
	}
}
