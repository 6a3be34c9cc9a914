package specimen

import (
	"slices"
	"testing"

	"clsuite/harness/internal/bench/job"
)

func TestALoopIsUnrolledWithItsSwapsAndClears(t *testing.T) {
	a := &job.Buffer{Name: "a", DType: "|u1", ElementSize: 1, Count: 2, Written: true}
	b := &job.Buffer{Name: "b", DType: "|u1", ElementSize: 1, Count: 2, Written: true}
	b.Contents = func(int, []byte) []byte { return []byte{1, 2} }
	global := []int{0}
	loop := &job.Loop{Limit: 3, Clear: []*job.Buffer{a}, Swap: [][2]*job.Buffer{{a, b}}, Body: func(pass int) []job.Step {
		global[0] = pass
		return []job.Step{{Kernel: "k", Global: global, Args: []job.Arg{{Buffer: b}}}}
	}}
	q, err := Unroll(&job.Job{Buffers: []*job.Buffer{a, b}, Steps: []job.Step{{Loop: loop}}}, "", "")
	if err != nil {
		t.Fatal(err)
	}
	var got []any
	for _, step := range q.Steps {
		if step.Kernel == "" {
			got = append(got, "clear "+step.Clear)
		} else {
			got = append(got, step.Args[0].Buffer, step.Items())
		}
	}
	// The first pass has no work-items.
	if want := []any{"clear a", "clear b", "a", 1, "clear a", "b", 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	before := q.Specimen(q.Steps[4].Launch)
	q.Apply(q.Steps[1], Outcome{})
	if len(before.Buffers) != 1 || !slices.Equal(before.Buffers[0].Bytes, []byte{1, 2}) || q.Buffers[1].Bytes[1] != 0 {
		t.Errorf("before the clearing: %v; after it: %v", before.Buffers, q.Buffers)
	}
}
