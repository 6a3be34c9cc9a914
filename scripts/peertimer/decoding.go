package main

import "fmt"

// The peers of a language model's decoding, all through PyTorch.
var (
	pytorchInt4    = library{name: "PyTorch", source: "pytorch.py"}.peer("qgemv")
	cudnnAttention = library{name: "cuDNN", source: "pytorch.py"}.peer("cudnn-attention")
	flashAttention = library{name: "FlashAttention", source: "pytorch.py"}.peer("flash-attention")
)

var qgemvSweep = sweep{"qgemv", "qgemv", []peer{pytorchInt4}, []string{
	"m=4096 k=4096", "m=14336 k=4096", "m=28672 k=8192", "m=128256 k=4096",
}, anyLayer}

var attentionSweep = sweep{"attention", "attention", []peer{cudnnAttention, flashAttention}, []string{
	"context=4096", "context=32768", "batch=16 context=8192",
}, anyCache}

// anyLayer draws a multiple of 8 rows, which PyTorch needs. Half of the shapes have one vector.
func anyLayer(d dice) string {
	least, most := 1<<17, 1<<27
	if d.long {
		least, most = 3<<27, 1<<30
	}
	vectors := max(1, d.IntN(14)-5)
	for {
		if m, k := 8*d.between(16, 1<<15), 32*d.between(8, 1<<10); m*k >= least && m*k <= most {
			return fmt.Sprintf("m=%d k=%d vectors=%d", m, k, vectors)
		}
	}
}

// anyCache draws heads like those of published models, until the keys and values have the bytes of a long or a short shape.
func anyCache(d dice) string {
	least, most := 1<<18, 1<<28
	if d.long {
		least, most = 448<<20, 1<<30
	}
	headSizes, groups := []int{64, 80, 96, 128, 128, 128, 256}, []int{1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 32}
	headSize, grouped := headSizes[d.IntN(len(headSizes))], groups[d.IntN(len(groups))]
	for {
		batch, kvHeads, context := d.between(1, 128), 1<<d.IntN(6), d.between(64, 1<<17)
		if bytes := 4 * batch * kvHeads * context * headSize; bytes >= least && bytes <= most && grouped*kvHeads <= 128 {
			return fmt.Sprintf("batch=%d heads=%d kv_heads=%d context=%d head_size=%d",
				batch, grouped*kvHeads, kvHeads, context, headSize)
		}
	}
}
