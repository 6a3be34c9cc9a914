package reduce

import (
	"math"
	"testing"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
)

func TestAFloatMustStayAboutAsWrongAsTheOriginal(t *testing.T) {
	s := specimen.Specimen{Buffers: []specimen.Buffer{bufferOf(t, "float", make([]byte, 12))}}
	outputs := func(last float64) specimen.Outcome {
		return specimen.Outcome{Changed: map[string][]byte{"y": job.Bytes([]float32{10, 10, float32(last)})}}
	}
	gross, _ := criterionFor(s, outputs(1), outputs(2), false)
	subtle, _ := criterionFor(s, outputs(1), outputs(1.00001), false)
	for name, c := range map[string]struct {
		criterion
		want, got float64
		counts    bool
	}{
		"another gross error":      {gross, 5, 6, true},
		"a NaN":                    {gross, 5, math.NaN(), true},
		"rounding":                 {gross, 5, 5.00001, false},
		"cancellation":             {gross, 1e-6, 3e-6, false},
		"a NaN that is expected":   {gross, math.NaN(), 0, false},
		"another subtle error":     {subtle, 2, 2.00001, true},
		"less than a subtle error": {subtle, 2, 2.0000003, false},
	} {
		if counts := c.mismatches(s, outputs(c.want), outputs(c.got)) != nil; counts != c.counts {
			t.Errorf("%s counts: %t", name, counts)
		}
	}
	s.Buffers[0].Tolerance = []float64{0, 0, 1.5}
	if _, differ := criterionFor(s, outputs(1), outputs(2), false); differ {
		t.Error("an error within the case's tolerance counts")
	}
}

func TestTheLastBitOfALongCounts(t *testing.T) {
	s := specimen.Specimen{Buffers: []specimen.Buffer{bufferOf(t, "ulong", job.Bytes([]uint64{1 << 63}))}}
	got := specimen.Outcome{Changed: map[string][]byte{"y": job.Bytes([]uint64{1<<63 + 1})}}
	if _, differ := criterionFor(s, specimen.Outcome{}, got, false); !differ {
		t.Error("it does not")
	}
}

func TestAFailureIsKnownByItsCause(t *testing.T) {
	const ended, refused = "the worker ended with exit status 2\n", "clBuildProgram: error -11\n"
	for status, kinds := range map[record.Status][][]string{
		record.Crash: {
			{ended + "SIGSEGV: segmentation violation\nPC=0x7f01 addr=0x10",
				ended + "2 warnings generated.\nSIGSEGV: segmentation violation\nPC=0x7f99"},
			{ended + "SIGILL: illegal instruction"},
			{ended + "suite: ./lib/Loops.cc:90: Assertion `isBarrier(b)' failed.\nSIGABRT: abort"},
			{ended + "suite: ./lib/Loops.cc:95: Assertion `entry != NULL' failed.\nSIGABRT: abort"},
			{ended + "LLVM ERROR: Cannot select: t5: i32 = fshl t1", ended + "LLVM ERROR: Cannot select: t77: i32 = fshl t12"},
		},
		record.BuildError: {
			{
				refused + "error: /tmp/a/tempfile_x.cl:9:3: unknown type 'half8'\nerror: and more",
				refused + "warning: kernels.cl:1:1: unused\nerror: /tmp/b/tempfile_y.cl:2:14: unknown type 'half8'",
			},
			{refused + "error: /tmp/a/tempfile_x.cl:9:3: unknown type 'half4'"},
			{refused + "Error(s) while linking: \nCannot find symbol f in kernel library"},
			{refused + "Error(s) while linking: \nCannot find symbol g in kernel library"},
		},
		record.Error: {{"clFinish: error -5"}, {"clFinish: error -36"}},
	} {
		seen := map[failure]bool{}
		for _, messages := range kinds {
			of := func(message string) failure {
				return failureOf(measure.Observation{Verdict: protocol.Verdict{Status: status, Message: message}})
			}
			first := of(messages[0])
			if seen[first] || first != of(messages[len(messages)-1]) {
				t.Errorf("%q has the signature %q", messages, first.signature)
			}
			seen[first] = true
		}
	}
}

func TestACandidateMayLoseErrorsAndGainNone(t *testing.T) {
	const original = "error: k.cl:9:3: unknown type 'half8'\nerror: k.cl:12:1: no function 'f'"
	if addsErrors("warning: k.cl:1:1: unused\nerror: k.cl:2:1: unknown type 'half8'", original) {
		t.Error("a lost error or a warning counts")
	}
	if !addsErrors("error: k.cl:2:1: unknown type 'half8'\nerror: k.cl:2:22: expected '}'", original) {
		t.Error("a new error does not count")
	}
}

func TestOnlyThePhaseThatHangsGetsTheShortWait(t *testing.T) {
	for f, want := range map[failure]limits{
		{status: record.Timeout}:                {tested: 5},
		{status: record.Timeout, inBuild: true}: {testedBuild: 5},
		{status: record.Crash, inBuild: true}:   {},
	} {
		if got := hangLimits(f, 5); got != want {
			t.Errorf("a kernel that %s gets %+v, want %+v", f, got, want)
		}
	}
}
