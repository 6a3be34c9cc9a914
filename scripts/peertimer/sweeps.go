package main

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// A sweep is a benchmark's fixed shapes, and a way to draw more. A shape is its parameters, as "K=V K=V".
type sweep struct {
	name, benchmark string
	peers           []peer
	fixed           []string
	draw            func(d dice) string
}

// Dice draw a shape. Every other one is to be long, which means that it takes the peer over 100 µs.
type dice struct {
	*rand.Rand
	long bool
}

// within draws up to short, or for a long shape from long on.
func (d dice) within(least, short, long, most int) int {
	if d.long {
		return d.between(long, most)
	}
	return d.between(least, short)
}

// between draws a size whose logarithm is uniform.
func (d dice) between(least, most int) int {
	return int(float64(least) * math.Pow(float64(most+1)/float64(least), d.Float64()))
}

func (d dice) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

func lengths(sizes ...int) (shapes []string) {
	for _, n := range sizes {
		shapes = append(shapes, fmt.Sprint("n=", n))
	}
	return shapes
}

// anyLength draws from long on for a long shape, and otherwise up to half of that.
func anyLength(long int) func(dice) string {
	return func(d dice) string { return fmt.Sprint("n=", d.within(1<<8, long/2, long, 4*long)) }
}

func anySort(d dice) string {
	return anyLength(1<<21)(d) + " distribution=" + d.oneOf("uniform", "few", "sorted", "reversed")
}

func anyHistogram(long, fewestBins, mostBins int) func(dice) string {
	return func(d dice) string {
		return fmt.Sprintf("%s bins=%d distribution=%s",
			anyLength(long)(d), d.between(fewestBins, mostBins), d.oneOf("uniform", "centred", "single"))
	}
}

// anyProduct draws until each matrix has at most 2²⁵ elements. A long product has from long to most terms, and a
// short one at most a quarter of long.
func anyProduct(long, most int) func(dice) string {
	return func(d dice) string {
		least, most := long, most
		if !d.long {
			least, most = 1<<16, long/4
		}
		for {
			m, n, k := d.between(1, 1<<14), d.between(1, 1<<14), d.between(1, 1<<16)
			if terms := m * n * k; terms >= least && terms <= most && max(m*n, m*k, n*k) <= 1<<25 {
				return fmt.Sprintf("m=%d n=%d k=%d", m, n, k)
			}
		}
	}
}

func anySolve(mostRows int) func(dice) string {
	return func(d dice) string {
		return fmt.Sprintf("n=%d rhs=%d type=%s side=%s triangle=%s transpose=%s",
			d.within(16, 160, 512, mostRows), d.between(1, mostRows), d.oneOf("float", "double"),
			d.oneOf("left", "right"), d.oneOf("lower", "upper"), d.oneOf("false", "true"))
	}
}

func anyMatrix(d dice) string {
	nonzeros := d.within(1<<12, 1<<23, 40<<20, 1<<26)
	perRow := d.between(max(1, nonzeros>>22), min(256, nonzeros>>10))
	return fmt.Sprintf("n=%d per_row=%d rows=%s", nonzeros/perRow, perRow, d.oneOf("mesh", "skewed"))
}

func cpuSweeps() []sweep {
	return []sweep{
		{"sgemm", "sgemm", []peer{openblas("sgemm"), mkl("sgemm")}, []string{
			"m=256 n=256 k=256", "m=768 n=768 k=768", "m=2048 n=2048 k=2048", "m=4096 n=1 k=4096", "m=64 n=64 k=65536",
		}, anyProduct(1<<24, 1<<31)},
		{"trsm", "trsm", []peer{openblas("trsm"), mkl("trsm")}, []string{"n=256 rhs=256", "n=2048 rhs=2048", "n=2048 rhs=1"}, anySolve(2048)},
		fftOnCPU,
	}
}

// gpuSweeps' long shapes are sized for an H200, whose memory gives 4.8 TB/s.
func gpuSweeps() []sweep {
	// Past 256 bins CUB counts in global memory, which is its worst case, so those shapes are kept apart.
	const cubLocalBins = 256
	return []sweep{
		{"scan", "scan", []peer{cub("scan")}, lengths(1<<12, 1<<16, 1<<20, 3000017, 1<<24), anyLength(40 << 20)},
		{"minmax", "minmax", []peer{cub("minmax")}, lengths(1<<12, 1<<16, 1<<20, 1<<24), anyLength(56 << 20)},
		{"sort", "sort", []peer{cub("sort")}, lengths(1<<12, 1<<16, 1<<20, 1<<24), anySort},
		{"histo, up to 256 bins", "histo", []peer{cub("histo")}, []string{
			"n=33554432 bins=16 distribution=uniform", "n=33554432 bins=256 distribution=uniform", "n=65536 bins=256 distribution=uniform",
		}, anyHistogram(80<<20, 1, cubLocalBins)},
		{"histo, more bins", "histo", []peer{cub("histo")}, []string{
			"n=33554432 bins=4096 distribution=uniform", "n=33554432 bins=65536 distribution=uniform", "n=33554432 bins=65536 distribution=single",
		}, anyHistogram(48<<20, cubLocalBins+1, 1<<17)},
		{"sgemm", "sgemm", []peer{cublas("sgemm")}, []string{
			"m=128 n=128 k=128", "m=256 n=256 k=256", "m=512 n=512 k=512", "m=1000 n=1000 k=1000", "m=2047 n=2047 k=2047",
			"m=8192 n=32 k=4096", "m=4096 n=1 k=4096", "m=64 n=64 k=65536",
		}, anyProduct(1<<31, 1<<35)},
		hgemmSweep,
		unalignedHgemmSweep,
		{"trsm", "trsm", []peer{cublas("trsm")}, []string{
			"n=4096 rhs=32", "n=4096 rhs=1", "n=256 rhs=256", "n=1024 rhs=1024", "n=4096 rhs=4096 type=double",
		}, anySolve(4096)},
		{"spmv", "spmv", []peer{cusparse("spmv")}, []string{
			"n=11948", "n=524288", "n=4194304 per_row=25", "n=524288 rows=skewed", "n=4194304 rows=skewed",
		}, anyMatrix},
		fftOnGPU,
		qgemvSweep,
		attentionSweep,
		{"bfs with hubs", "bfs", []peer{randomGraph}, []string{"graph=hubs", "graph=web"}, nil},
	}
}

// sweeps returns a contest for each of the device's sweeps. A benchmark's drawn shapes depend on
// the seed alone, and not on which others are run.
func sweeps(device string, seed uint64, draws int) (contests []contest) {
	all := gpuSweeps()
	if device == "cpu" {
		all = cpuSweeps()
	}
	for _, s := range all {
		random := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(s.name)))))
		shapes := s.fixed
		for drawn := 0; drawn < draws && s.draw != nil; drawn++ {
			if shape := s.draw(dice{random, drawn%2 == 1}); !slices.Contains(shapes, shape) {
				shapes = append(shapes, shape)
			}
		}
		c := contest{benchmark: s.benchmark, peers: s.peers, sweep: s.name, shapes: len(shapes)}
		for _, shape := range shapes {
			c.args = append(c.args, fmt.Sprintf("%s/%s/default/%s", s.benchmark, device, strings.ReplaceAll(shape, " ", ",")))
		}
		contests = append(contests, c)
	}
	return contests
}
