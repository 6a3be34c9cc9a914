package spmv

import (
	"clsuite/harness"
	"clsuite/harness/kit/lastgroup"
)

// launchBlocks declares gpu.cl.
func launchBlocks(c *harness.Case, m matrix, size int, starts, columns *harness.Buffer[uint32], values, x, y *harness.Buffer[float32]) {
	const (
		// A piece is a small part of a compute unit's work, so that the last one ends with the rest.
		piecesPerUnit = 32
		// Adding up pieces takes as long as this many tiles do, so a row of that many stays whole.
		wholeTiles = 3
		serial     = 16
		// A cache line holds this many values, or columns.
		lineEntries = 32
	)
	units := c.Device().ComputeUnits
	// Local memory holds the tile, a sum for each work-item, and a ticket.
	tile := size * c.Fit("LOADS", c.Device().LocalMemory/(4*size)-2)
	piece := max(m.entries()/(piecesPerUnit*units*tile), 1) * tile
	// A small matrix is cut finer, to occupy every compute unit.
	share := m.entries() / (c.DefinedSize("GROUPS_PER_UNIT") * units)
	limits := blockLimits{rows: size, entries: min(max(share, size), tile), wholeRow: max(piece, wholeTiles*tile), piece: piece, serial: serial}
	line := min(lineEntries, size)
	c.Define("LINE", line)
	defineCaching(c, m, len(x.Data))
	limits.entries = min(limits.entries, tile-(line-1))
	blocks, split := m.blocks(limits)

	groups, places := len(blocks)/2-1, 1
	c.Define("PIECE", 0)
	if split {
		c.Define("PIECE", piece)
		places = groups
	}
	blockStarts, pieces := harness.Derived(c, "blocks", blocks), harness.Scratch[float32](c, "pieces", places)
	c.Launch("multiply", harness.Groups(groups, size), starts, columns, values, x, y, blockStarts,
		pieces, lastgroup.Tickets(c, places), uint32(len(x.Data)))
	if split && !c.Device().DeviceFence {
		rows := longRows(blocks)
		c.Define("SECOND_LAUNCH", true)
		c.Launch("add_long_rows", harness.Groups(len(rows)/3, size), harness.Derived(c, "long_rows", rows), pieces, y)
	}
}

// longRows returns three numbers for each row that is cut: the row, its first block, and the end of its blocks.
func longRows(blocks []uint32) (rows []uint32) {
	for first, end := 0, 0; first < len(blocks)/2-1; first = end {
		for end = first + 1; blocks[2*end] == blocks[2*first]; {
			end++
		}
		if end > first+1 {
			rows = append(rows, blocks[2*first], uint32(first), uint32(end))
		}
	}
	return rows
}

// defineCaching tells the kernel what the cache cannot keep from one product to the next.
func defineCaching(c *harness.Case, m matrix, xCount int) {
	// That is twice the work-groups that a compute unit runs at a time.
	const aheadPerUnit = 16
	cacheMiB, vectorBytes := c.Defined("CACHE_MIB"), 8*m.size()+4*xCount
	c.Define("STREAM", (vectorBytes+8*m.entries())>>20 >= cacheMiB)
	c.Define("AHEAD", 0)
	if vectorBytes>>20 >= cacheMiB {
		c.Define("AHEAD", aheadPerUnit*c.Device().ComputeUnits)
	}
}

// blockLimits say how a matrix is cut.
type blockLimits struct {
	// A block of several rows has at most this many rows and entries.
	rows, entries int
	// Rows share a work-group equally. serial is about the most entries that this leaves to one work-item.
	serial int
	// A row of more than wholeRow entries is cut into blocks of piece.
	wholeRow, piece int
}

// blocks returns the first row and the first entry of each block, and then the end. It also tells
// whether it has cut a row.
func (m matrix) blocks(most blockLimits) (blocks []uint32, split bool) {
	for first, end := 0, 0; first < m.size(); first = end {
		longest := int(m.length(uint32(first)))
		if longest > most.wholeRow {
			for i := range harness.CeilDiv(longest, most.piece) {
				blocks = append(blocks, uint32(first), m.starts[first]+uint32(i*most.piece))
			}
			end, split = first+1, true
			continue
		}
		blocks = append(blocks, uint32(first), m.starts[first])
		for end = first + 1; end < min(m.size(), first+most.rows); end++ {
			longest = max(longest, int(m.length(uint32(end))))
			if int(m.starts[end+1]-m.starts[first]) > most.entries || longest*(end+1-first) > most.serial*most.rows {
				break
			}
		}
	}
	return append(blocks, uint32(m.size()), uint32(m.entries())), split
}
