package burn

import "clsuite/datasets"

// A pattern is what mix.cl's function of that name takes. Word i of a slab is the exclusive or of a
// hash of start + i, of start + i itself, each under its mask, and of a word rotated by i.
type pattern struct{ start, noiseMask, addressMask, word uint32 }

func (p pattern) words() []uint32 { return []uint32{p.start, p.noiseMask, p.addressMask, p.word} }

// A pass goes once through all the slabs. It checks what the pass before it wrote, and writes its own.
// Five passes are March C−: a pattern is written, then inverted twice upwards and twice downwards.
// That finds stuck bits, bits that follow a neighbour, and addresses that reach the wrong cell.
// Work-groups run side by side, so the order holds between distant words and not between neighbours.
type pass int

const passesPerMarch, marchesPerCycle = 5, 8

func (p pass) descending() bool { return p%passesPerMarch >= 3 }

// pattern returns what the pass writes to the slab at this offset in the tested memory.
func (p pass) pattern(offset int) (name string, written pattern) {
	const ones, seed = ^uint32(0), datasets.Seed(530)
	march := int(p / passesPerMarch)
	// The upper bits count too, or slabs that lie 16 GiB apart would be alike.
	word := uint64(offset / wordBytes)
	start := uint32(word) + uint32(word>>32)*0x9e3779b1
	// Every other march is random, which toggles the most bits on the bus.
	switch march % marchesPerCycle {
	case 1:
		name = "all-zero and all-one"
	case 3:
		name, written = "checkerboard", pattern{word: 0x55555555}
	case 5:
		name, written = "walking-bit", pattern{word: 1 << (march / marchesPerCycle % 32)}
	case 7:
		name, written = "own-address", pattern{start: start, addressMask: ones}
	default:
		name, written = "random", pattern{start: start + uint32(seed.Bits(march)), noiseMask: ones}
	}
	if p%passesPerMarch%2 == 1 {
		written.word = ^written.word
	}
	return name, written
}
