package kernelcode

import (
	"math/rand/v2"
	"strings"
	"testing"

	"clsuite/internal/format/clsource"
)

func TestCastsFollowThePointer(t *testing.T) {
	const helper = `void put(int i, global uchar *to) { *(global double *)(to + i) = 1; }`
	for body, want := range map[string]string{
		`*(global float *)(dst + 4 * i) = *(global const int *)(src + i);`:             "global float *",
		`dst += mad24(i, 4, 8); vstore3(v, 0, (global float *)(dst));`:                 "global float *",
		`global uchar *row = dst + i, *in = src; ((global half *)row)[i] = in[0];`:     "global half *",
		`global float4 *p = (global float4 *)&dst[i];`:                                 "global float4 *",
		`*(global float *)((global char *)(i + dst) + 4) = 1;`:                         "global float *",
		`put(min(i, 2), dst + 8);`:                                                     "global double *",
		`*(global float *)dst = 1; dst[i + 4] = 2;`:                                    "global float *,uchar",
		`*(global float *)dst = 1; vstore4(v, 0, dst + 4);`:                            "global float *,uchar",
		`*(dst + i) = *(global float *)(src + dst[0]); if (dst == src) put(0, s.dst);`: "uchar",
	} {
		source := helper + `kernel __attribute__((reqd_work_group_size(1, 1, 1)))
			void k(global const uchar *src, global uchar *restrict dst, int i) {` + body + `}`
		if got := strings.Join(Parse(clsource.Code(source)).Casts("k", 1), ","); got != want {
			t.Errorf("%s: %q, want %q", body, got, want)
		}
	}
}

const twoKernels = `typedef struct { global int *p; } S; global int calls = 0; constant int table[2] = {1, 2};
	global int *same(global int *x) { return x; }
	int count(void) __attribute__((overloadable)) { return atomic_inc(&calls); }
	kernel void counts(global int *x) { *x = count(); }
	kernel void copies(global int *x, global S *s) { *same(x) = table[*s->p]; }`

func TestKernelsReachOnlyWhatTheyCall(t *testing.T) {
	p := Parse(clsource.Code(twoKernels))
	for kernel, want := range map[string]bool{"counts": true, "copies": false, "unknown": true} {
		if got := strings.Contains(Text(p.Reachable(kernel)), "atomic_inc"); got != want {
			t.Errorf("%s reaches the atomic: %t", kernel, got)
		}
		if got := p.UsesGlobalVariable(kernel); got != want {
			t.Errorf("%s uses the variable: %t", kernel, got)
		}
	}
}

func TestNoSourceIsAnError(t *testing.T) {
	random, whole := rand.New(rand.NewPCG(1, 2)), clsource.Code(twoKernels+`void k(uchar *x) { *(int *)(&x[1] + 1) = 1; }`)
	for range 2000 {
		var damaged []clsource.Token
		for _, token := range whole {
			if random.IntN(10) > 0 {
				damaged = append(damaged, token)
			}
		}
		p := Parse(damaged)
		if p.UsesGlobalVariable("copies"); len(p.Casts("k", 0)) > len(damaged) {
			t.Fatal("more casts than tokens")
		}
	}
}
