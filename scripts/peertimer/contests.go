package main

import (
	"path/filepath"
	"strings"
)

// A contest is some of one benchmark's cases, and the peers that do the same job.
type contest struct {
	benchmark string
	// cases holds each one's flags.
	cases [][]string
	peers []peer
	// sweep names the contest in the summary, and is empty for a headline.
	sweep string
}

// A peer gives its times for the cases, in nanoseconds. With an error it gives those before the
// case that failed.
type peer struct {
	name        string
	readsInputs bool
	time        func(cases []measured) ([]float64, error)
}

// each makes a peer's time from that of one case.
func each(time func(ours measured) (float64, error)) func([]measured) ([]float64, error) {
	return func(cases []measured) (times []float64, err error) {
		for _, ours := range cases {
			ns, err := time(ours)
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
	return contest{benchmark: words[0], cases: [][]string{words[1:]}, peers: peers}
}

// onParboils is a contest on one of Parboil's own sets.
func onParboils(benchmark, set string, peers ...peer) contest {
	dataset := "parboil-" + set
	if *parboil != "" {
		dataset = filepath.Join(*parboil, benchmark, set)
	}
	return contest{benchmark: benchmark, cases: [][]string{{"--dataset", dataset}}, peers: peers}
}

// quoted is a figure from an H100 that this program does not measure: the sum of the event times of
// Parboil's own OpenCL kernels.
func quoted(microseconds float64) peer {
	return peer{name: "Parboil (quoted, on an H100)", time: each(func(measured) (float64, error) { return 1e3 * microseconds, nil })}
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
			against("sort", sortFunc),
			against("sgemm", openblas("sgemm"), mkl("sgemm")),
			against("trsm", openblas("trsm"), mkl("trsm")),
		}
	}
	return []contest{
		onParboils("histo", "default", quoted(65.3)),
		against("minmax --dataset large", cub("minmax")),
		against("scan --dataset large", cub("scan")),
		against("sort --dataset large", cub("sort")),
		against("mri-gridding --dataset large", quoted(9982)),
		against("axpy --dataset large", clblast("axpy"), cublas("axpy")),
		against("trsm --dataset large", cublas("trsm")),
		against("trinv --dataset large", cublas("trinv")),
		against("membw --dataset peer --param test=copy", cudaMemcpy),
		against("sgemm --dataset large", cublas("sgemm")),
		against("sgemm --dataset peer", cublas("sgemm"), quoted(232)),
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
