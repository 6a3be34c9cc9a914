package trinv

import (
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/triangular"
)

// minBlock is the size of the blocks that invert.cl starts from.
const minBlock = 16

const doublingGroupSize = 64

// inversesLength returns how many elements the inverses of a matrix of order n have.
func inversesLength(n, block int) int { return harness.CeilDiv(n, block) * block * block }

// invert launches the kernels of invert.cl. They fill inverses with the inverse of each
// diagonal block, column-major. block is a power of two, from minBlock up.
func invert[T matrix.Real](c *harness.Case, m triangular.Matrix[T], block int, inverses *harness.Buffer[T]) {
	blockView := matrix.ColumnMajor(block)
	if m.Upper {
		m, blockView = m.Transposed(), blockView.Transposed()
	}
	inner := block
	for inner > minBlock && (inner > c.DefinedSize("MAX_INNER") || localElements(inner) > matrix.LocalElements[T](c)) {
		inner /= 2
	}
	matrix.DefineReal[T](c)
	c.Define("INNER", inner)

	rows := inversesLength(m.N, block) / block
	c.Launch("invert_blocks", harness.Groups(rows/inner, c.GroupSize("INVERT_WGS")),
		m.Buffer, m.View.Arg(c), uint32(m.N), matrix.Flag(m.Unit), inverses, blockView.Arg(c), uint32(block))
	if inner == block {
		return
	}
	work := harness.Scratch[T](c, "doubling", rows*block/4)
	groupSize := c.Device().FitGroup(doublingGroupSize)
	for size := inner; size < block; size *= 2 {
		width := min(size, groupSize)
		over := harness.Cover(size, width).By(harness.Cover(size, groupSize/width)).By(harness.Cover(rows/(2*size), 1))
		c.Launch("begin_doubling", over, m.Buffer, m.View.Arg(c), uint32(m.N), inverses, blockView.Arg(c), uint32(block), work)
		c.Launch("end_doubling", over, work, inverses, blockView.Arg(c), uint32(block))
	}
}

// localElements is the size of invert_blocks' two local arrays.
func localElements(inner int) int { return inner * (inner + 4 + max(inner/4, minBlock)) }
