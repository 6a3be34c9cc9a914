package qgemv

import (
	"fmt"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/mma"
)

// The units of gpu.cl.
const tileRows, stepBlocks, warp = 16, 4, mma.Lanes

func (p problem) launchGPU(c *harness.Case) error {
	const mostTiles = 4
	d := c.Device()
	matrixUnits, err := mma.Chosen(c, true)
	if err != nil {
		return err
	}
	c.DefinedOr("TILES", p.suitedTiles(d, matrixUnits))
	tiles := c.Fit("TILES", mostTiles)
	groups := harness.CeilDiv(p.m, tiles*tileRows)
	c.DefinedOr("WGS", warp*p.suitedWarps(d, tiles, groups))

	// Each lane leaves its own part of the sums in local memory, unless the matrix units have added those of four.
	itemBytes := 2 * tiles * p.vectors * 4
	if matrixUnits {
		itemBytes = itemBytes/4 + mma.ScratchBytes(d)
	}
	size := c.Fit("WGS", min(d.MaxGroupSize, (d.LocalMemory-16)/itemBytes))
	if size < warp {
		p.launchPortable(c, size)
		return nil
	}
	if size%warp != 0 {
		return fmt.Errorf("define WGS is %d, and must be a multiple of %d", size, warp)
	}
	c.Define("VECTORS", p.vectors)
	c.Launch("multiply_tiles", harness.Groups(groups, size),
		harness.Derived(c, "steps", p.inSteps(groups, tiles)), p.x, p.y, uint32(p.m), uint32(p.blocks()))
	return nil
}

func (s shape) steps() int { return harness.CeilDiv(s.blocks(), stepBlocks) }

// suitedTiles lets two tiles share their loads of x, if that leaves enough work-groups and the sums fit the registers.
func (s shape) suitedTiles(d harness.Device, matrixUnits bool) int {
	const rowsForAUnit, mostPlainVectors = 56, 4
	if s.m >= rowsForAUnit*d.ComputeUnits && (matrixUnits || s.vectors <= mostPlainVectors) {
		return 2
	}
	return 1
}

// suitedWarps gives a work-group as many warps as let all groups run at once. Where there are too many groups for that,
// more warps shorten the last wave, as long as each warp has enough steps to pay for its start.
func (s shape) suitedWarps(d harness.Device, tiles, groups int) int {
	const stepsOfAWarp = 16
	resident, most := 24, 8
	if tiles > 1 {
		resident = 16
	}
	if groups <= d.ComputeUnits {
		most = 16
	}
	return cores.PowerOfTwoIn(min(max(resident*d.ComputeUnits/groups, s.steps()/stepsOfAWarp, 2), s.steps(), most))
}

// inSteps returns the weights and their scales in the order of gpu.cl. What fills up a tile or a step has the scale 0.
func (p problem) inSteps(groups, tiles int) []uint32 {
	codeWords, rowWords := warp*2*p.bits, p.bits/4
	stepWords := codeWords + tileRows*stepBlocks/2
	words := make([]uint32, groups*p.steps()*tiles*stepWords)
	datasets.Parallel(harness.CeilDiv(p.m, tileRows), func(start, end int) {
		for row := start * tileRows; row < min(end*tileRows, p.m); row++ {
			tile, g, second := row/tileRows, row%8, row/8%2
			for block := range p.blocks() {
				step := words[((tile/tiles*p.steps()+block/stepBlocks)*tiles+tile%tiles)*stepWords:]
				step[codeWords+4*g+block%stepBlocks] |= uint32(p.scales.Data[row*p.blocks()+block]) << (16 * second)
				word := (block%stepBlocks*2 + second) * rowWords
				for t := range 4 {
					codes, to := p.eightCodes(row, block, t), step[word/4*4*warp+4*(4*g+t)+word%4:]
					// Even columns go to the low halves of the words, and odd ones to the high halves.
					even, odd := evenBytes(codes), evenBytes(codes>>8)
					if p.bits == 4 {
						to[0] = nibbles(even) | nibbles(odd)<<16
					} else {
						to[0], to[1] = even&0xffff|odd<<16, even>>16|odd&^0xffff
					}
				}
			}
		}
	})
	return words
}
