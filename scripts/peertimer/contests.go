package main

import (
	"path/filepath"
	"strings"
)

// A contest is one of our cases and the peers that do the same job.
type contest struct {
	benchmark string
	flags     []string
	peers     []peer
}

// A peer gives its time for the job, in nanoseconds.
type peer struct {
	name        string
	readsInputs bool
	time        func(ours measured) (float64, error)
}

func against(command string, peers ...peer) contest {
	words := strings.Fields(command)
	return contest{words[0], words[1:], peers}
}

// onParboils is a contest on one of Parboil's own sets.
func onParboils(benchmark, set string, peers ...peer) contest {
	dataset := "parboil-" + set
	if *parboil != "" {
		dataset = filepath.Join(*parboil, benchmark, set)
	}
	return contest{benchmark, []string{"--dataset", dataset}, peers}
}

// quoted is a figure from an H100 that this program does not measure: the sum of the event times of
// Parboil's own OpenCL kernels.
func quoted(microseconds float64) peer {
	return peer{name: "Parboil (quoted, on an H100)", time: func(measured) (float64, error) { return 1e3 * microseconds, nil }}
}

func contests(device string) []contest {
	if device == "cpu" {
		return []contest{
			against("histo", plainLoop),
			against("mri-gridding", goReference),
			against("minmax", deviceCopy),
			against("axpy", deviceCopy),
			against("scan", deviceCopy),
			against("sort", sortFunc),
			against("sgemm", clblast("sgemm", "m", "n", "k")),
			against("trsm", clblast("trsm", "n", "rhs", "alpha")),
		}
	}
	return []contest{
		onParboils("histo", "default", cub("histo"), quoted(65.3)),
		against("minmax --dataset large", cub("minmax")),
		against("scan --dataset large", cub("scan")),
		against("sort --dataset large", cub("sort")),
		against("mri-gridding --dataset large", quoted(9982)),
		against("axpy --dataset large", clblast("axpy", "alpha"), cublas("axpy", "alpha")),
		against("trsm --dataset large", cublas("trsm", "n", "rhs", "alpha"), clblast("trsm", "n", "rhs", "alpha")),
		against("trinv --dataset large", cublas("trinv", "n", "block")),
		against("membw --dataset peer --param test=copy", cudaMemcpy),
		against("sgemm --dataset large", cublas("sgemm", "m", "n", "k"), clblast("sgemm", "m", "n", "k")),
		against("sgemm --dataset peer", cublas("sgemm", "m", "n", "k"), quoted(232)),
		onParboils("spmv", "medium", quoted(12.0)),
		against("stencil --dataset large", quoted(7087)),
		against("mri-q --dataset large", quoted(1186)),
		onParboils("cutcp", "small", quoted(1403)),
		against("lbm --dataset large", quoted(12959)),
		against("sad --dataset large", quoted(3843)),
		against("tpacf --dataset peer", quoted(28651)),
		against("bfs --dataset peer", quoted(12078)),
	}
}
