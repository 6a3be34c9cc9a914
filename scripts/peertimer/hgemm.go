package main

import "fmt"

var cublasLt = library{"cuBLASLt", "cublaslt.cu", "nvcc", []string{"-arch=native", "-lcublas", "-lcublasLt"}}.peer("hgemm")

// cuBLAS is at its best where all rows are multiples of 16 bytes, so the other shapes are kept apart.
var (
	hgemmSweep = sweep{"hgemm", "hgemm", []peer{cublasLt}, []string{
		"m=1024 n=1024 k=1024", "m=4096 n=4096 k=4096", "m=16 n=14336 k=4096", "m=512 n=14336 k=4096",
	}, anyHalfProduct(8, 1<<35+1<<33, 1<<36)}
	unalignedHgemmSweep = sweep{"hgemm, unaligned rows", "hgemm", []peer{cublasLt}, nil, anyHalfProduct(1, 1<<34, 1<<35)}
)

// anyHalfProduct draws n and k as multiples. A long product has from long to most terms, and a short one fewer.
// Unless the multiple aligns the rows, they are never all aligned.
func anyHalfProduct(multiple, long, most int) func(dice) string {
	return func(d dice) string {
		least, most := long, most
		if !d.long {
			least, most = 1<<18, long/2
		}
		for {
			m, n, k := d.between(1, 1<<14), multiple*d.between(1, 1<<14/multiple), multiple*d.between(1, 1<<16/multiple)
			if multiple%8 != 0 && n%8 == 0 && k%8 == 0 {
				continue
			}
			if terms := m * n * k; terms >= least && terms <= most && max(m*n, m*k, n*k) <= 1<<26 {
				return fmt.Sprintf("m=%d n=%d k=%d", m, n, k)
			}
		}
	}
}
