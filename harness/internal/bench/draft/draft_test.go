package draft

import (
	"strings"
	"testing"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/internal/format/tomlfile"
)

// drafts maps a source to parts of its draft. A part after "!" must be absent.
var drafts = map[string][]string{
	`kernel void axpy(const uint count, float a, global const float *restrict x, __global float *const y) {
		size_t i = get_global_id(0);
		if (i >= count) return;
		y[i] += a * x[i];
	}`: {
		`args.count = { uint = "n" }`, "params.a = 1.5", `global = ["roundup(n, WGS)"]`, `bytes = "12 * n"`, "!edges",
		"[buffers.y]\ntype = \"float\"\ncount = \"n\"\nrandom = [-1.0, 1.0]\nexpect = \"FILL IN\"",
	},
	`#ifdef USE_HALF
	typedef half real;
	#else
	typedef double real;
	#endif
	#define ARRAY(name) __global real *name
	__kernel void gemm(ARRAY(A), ARRAY(B), ARRAY(C), int M, int N, int K) {
		int column = get_global_id(0), row = (int)get_global_id(1);
		if (row < M && column < N) {
			real sum = 0;
			for (int k = 0; k < K; k++) sum += A[row * K + k] * B[column + N * k];
			int at = row * N + column;
			C[at] = sum;
		}
	}`: {
		"[buffers.A]\ntype = \"double\"\nshape = [\"M\", \"K\"]\nrandom = [-1.0, 1.0]\n\n", `shape = ["K", "N"]`,
		"shape = [\"M\", \"N\"]\nexpect", `global = ["roundup(N, WGS_X)", "roundup(M, WGS_Y)"]`, "cl_khr_fp64", "edges", "!defines.A",
	},
	`typedef struct { float3 at; uchar flags[2 * 2]; } Body;
	enum { FAST, SLOW = 2 };
	float helper(float x) { return x * M_PI_F; }
	kernel void declared(int n);
	__attribute__((reqd_work_group_size(32U, 1, 1)))
	kernel void step(global Body bodies[], Body first, float4 wind, local float2 *tile, constant T *table, int seed) {
		bodies[get_global_id(0)].at.x = SCALE * FAST + table[seed];
	}`: {
		`Body = ["float3 at", "uchar flags[4]"]`, `args.first = { Body = ["FILL IN"] }`, `args.wind = { float4 = "wind" }`,
		`args.tile = { local = "32 * 8" }`, `local = ["32"]`, `defines.T = "float"`, `defines.SCALE = "FILL IN"`,
		`params.seed = "FILL IN"`, "!declared", "!defines.FAST", "!defines.M_PI_F",
	},
	`kernel void blur(image2d_t from, write_only image2d_t to, sampler_t how) {
		int2 at = (int2)(get_global_id(0), get_global_id(1));
		write_imageui(to, at, read_imageui(from, how, at));
	}`: {
		"[buffers.from]\ntype = \"uint4\"\nimage = { width = \"width\", height = \"height\" }\nrandom = [0, 100]\n\n",
		`global = ["width", "height"]`, "args.how = { sampler", "!local =",
	},
	`kernel void partial(int n, global int *x, global int *sums) {
		local int shared[BLOCK];
		shared[get_local_id(0)] = get_global_id(0) < n ? x[get_global_id(0)] : 0;
		sums[get_group_id(0)] = shared[0];
	}
	kernel void total(global const int *sums, global int *i) { *i = sums[0]; }`: {
		"defines.BLOCK = 64", `count = "ceildiv(n, BLOCK)"`, "scratch = true in its place", `args.i = "i_2"`, `global = ["1"]`,
	},
	`kernel void softmax(global const float *x, global float *y, int columns, union U u) {
		x += get_group_id(0) * columns;
		for (int j = get_local_id(0); j < columns; j += get_local_size(0)) y[get_group_id(0) * columns + j] = x[j];
	}`: {`global = ["rows * WGS"]`, "shape = [\"rows\", \"columns\"]\nrandom", `no type "union U"`},
}

func TestDraftsFollowTheKernels(t *testing.T) {
	for source, parts := range drafts {
		text, err := Manifest(Request{Name: "k", Program: source, Path: "k.cl"})
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range parts {
			if part, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, part) == unwanted {
				t.Errorf("%q is in this draft: %t\n%s", part, unwanted, text)
			}
		}
		filled := strings.NewReplacer("args.u = "+blank, "args.u = { int = 1 }", blank, "1").Replace(text)
		if _, err := manifest.Parse(tomlfile.File{Text: filled}); err != nil {
			t.Errorf("%v, once this is filled in:\n%s", err, text)
		}
	}
}

// FuzzNoDraftRuns also cuts each source off at many lengths, as an author's unfinished file may be.
func FuzzNoDraftRuns(f *testing.F) {
	for source := range drafts {
		for end := len(source); end > 0; end -= 7 {
			f.Add(source[:end])
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		text, err := Manifest(Request{Name: "k", Program: source, Path: "k.cl"})
		if _, refused := manifest.Parse(tomlfile.File{Text: text}); err == nil && refused == nil {
			t.Errorf("this draft is accepted as it stands:\n%s", text)
		}
	})
}
