package qgemv

import (
	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

func (p problem) launchCPU(c *harness.Case) {
	core := cores.Of[float32](c.Device())
	rows := max(core.Lanes, 8)
	c.Define("ROWS", rows)
	c.Define("VECTORS", p.vectors)

	const weightsWorthACore = 1 << 18
	tiles := harness.CeilDiv(p.m, rows)
	groups := min(c.Device().ComputeUnits, tiles, harness.CeilDiv(p.m*p.k*p.vectors, weightsWorthACore))
	// The streams' sums for all vectors should take at most half of the registers.
	const mostStreams = 4
	streams := min(core.Lanes*core.Registers/2/(rows*p.vectors), mostStreams)
	c.Define("STREAMS", cores.Evenly(harness.CeilDiv(tiles, groups), streams, 1))
	scratch, each := cores.ScratchForEach[float32](c, groups, p.vectors*(p.k+p.blocks()))
	c.Launch("multiply_share", harness.Groups(groups, 1),
		harness.Derived(c, "tiles", p.inTiles(rows)), p.x, p.y, uint32(p.m), uint32(p.blocks()), scratch, each)
}

// inTiles returns the weights and their scales in the order of cpu.cl.
func (p problem) inTiles(rows int) []uint32 {
	const signBit = 1 << 31
	tiles, blockWords := harness.CeilDiv(p.m, rows), rows*p.bits+rows/2
	words := make([]uint32, tiles*p.blocks()*blockWords)
	datasets.Parallel(tiles, func(start, end int) {
		for row := start * rows; row < min(end*rows, p.m); row++ {
			tile, lane := words[row/rows*p.blocks()*blockWords:], row%rows
			for block := range p.blocks() {
				to := tile[block*blockWords:]
				to[rows*p.bits+lane/2] |= uint32(p.scales.Data[row*p.blocks()+block]) << (lane % 2 * 16)
				for quarter := range 4 {
					codes := p.eightCodes(row, block, quarter)
					low, high := uint32(codes), uint32(codes>>32)
					if p.bits == 4 {
						to[quarter*rows+lane] = (nibbles(low) | nibbles(high)<<16) ^ signBit
					} else {
						to[2*quarter*rows+lane], to[(2*quarter+1)*rows+lane] = low^signBit, high^signBit
					}
				}
			}
		}
	})
	return words
}
