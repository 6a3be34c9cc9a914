package main

import (
	"context"
	"path/filepath"
	"strings"
)

// A contest is some of one benchmark's cases, and the peers that do the same job.
type contest struct {
	benchmark string
	// args select the cases for suite run.
	args  []string
	peers []peer
	// sweep names the contest in the summary, and is empty for a headline.
	sweep  string
	shapes int
}

// A peer gives its times for the cases, in nanoseconds. With an error it gives those before the
// case that failed.
type peer struct {
	name        string
	readsInputs bool
	time        func(ctx context.Context, cases []measured) ([]float64, error)
	// build returns the path of a timer that has to be compiled.
	build func(context.Context) (string, error)
}

// each makes a peer's time from that of one case.
func each(time func(ctx context.Context, ours measured) (float64, error)) func(context.Context, []measured) ([]float64, error) {
	return func(ctx context.Context, cases []measured) (times []float64, err error) {
		for _, ours := range cases {
			ns, err := time(ctx, ours)
			if err != nil {
				return times, err
			}
			times = append(times, ns)
		}
		return times, nil
	}
}

func against(command string, peers ...peer) contest {
	words := strings.Fields(command)
	return contest{benchmark: words[0], args: words, peers: peers}
}

// onParboils times one of Parboil's own sets, for which we have no peer.
func onParboils(benchmark, set string) contest {
	dataset := "parboil-" + set
	if *parboil != "" {
		dataset = filepath.Join(*parboil, benchmark, set)
	}
	return contest{benchmark: benchmark, args: []string{benchmark, "--dataset", dataset}}
}

// headlines are the cases that docs/speed.md lists one by one.
func headlines(device string) []contest {
	if device == "cpu" {
		return []contest{
			against("histo", plainLoop),
			against("mri-gridding", goReference),
			against("minmax", deviceCopy),
			against("axpy", deviceCopy),
			against("scan", deviceCopy),
			against("qgemv --dataset large", deviceCopy),
			against("attention --dataset large", deviceCopy),
			against("sort", sortFunc),
			against("sgemm", openblas("sgemm"), mkl("sgemm")),
			against("trsm", openblas("trsm"), mkl("trsm")),
		}
	}
	return []contest{
		onParboils("histo", "default"),
		against("minmax --dataset large", cub("minmax")),
		against("scan --dataset large", cub("scan")),
		against("sort --dataset large", cub("sort")),
		against("mri-gridding --dataset large"),
		against("axpy --dataset large", clblast("axpy"), cublas("axpy")),
		against("trsm --dataset large", cublas("trsm")),
		against("trinv --dataset large", cublas("trinv")),
		against("membw --dataset peer --param test=copy", cudaMemcpy),
		against("sgemm --dataset large", cublas("sgemm")),
		against("sgemm --dataset peer", cublas("sgemm")),
		against("hgemm --dataset large", cublasLt),
		onParboils("spmv", "medium"),
		against("stencil --dataset large"),
		against("mri-q --dataset large"),
		onParboils("cutcp", "small"),
		against("lbm --dataset large"),
		against("sad --dataset large"),
		against("tpacf --dataset peer"),
		against("bfs --dataset peer"),
	}
}
