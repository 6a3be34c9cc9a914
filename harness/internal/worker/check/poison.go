package check

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
)

// A poison is the word that outputs, scratch and local memory hold before an execution. They vary, so that
// an element which is never written, or a reduction into an uninitialised one, cannot always be right.
const (
	// A round starts with this one, which shows most mistakes: NaN, −1, or the largest unsigned number.
	firstPoison = 0xFFFFFFFF
	// This one shows most of the rest, since it is huge and positive in every type.
	hugePoison = 0x7F7F7F7F

	// Poisons is how many there are. A round's first executions have one each.
	Poisons = 7
)

// A deck deals every poison once, in a random order, and is then shuffled again. So a kernel cannot tell by
// the poison whether the host will look at an execution, or whether the input is new.
type deck struct {
	random *rand.Rand
	left   []uint32
}

func newDeck(seed, earlierExecutions int) *deck {
	d := &deck{random: rand.New(rand.NewPCG(uint64(seed), uint64(earlierExecutions)))}
	d.shuffle(1)
	return d
}

// shuffle keeps the first poisons of the deck in their places.
func (d *deck) shuffle(kept int) {
	all := [Poisons]uint32{
		firstPoison,
		hugePoison,
		0xFEFEFEFE, // a huge negative float, or a small negative integer of one byte
		0x80808080, // a huge negative integer, or a tiny negative float
		0, 1, d.random.Uint32(),
	}
	rest := all[kept:]
	d.random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	d.left = all[:]
}

func (d *deck) deal() (poison uint32) {
	if len(d.left) == 0 {
		d.shuffle(0)
	}
	poison, d.left = d.left[0], d.left[1:]
	return poison
}

// The sign and the exponent of each word of a guard zone. The rest is random. The first guards read
// as NaN, which spoils any result that a stray read feeds. A stray update would leave a NaN as it
// is, so the later ones hold ordinary numbers.
const (
	nanGuards    = 0x7FF80000
	finiteGuards = 0x3FF80000
)

// A guardZone is the memory just before or just after a buffer, and what it should hold.
type guardZone struct {
	buffer   *job.Buffer
	offset   int
	contents []byte
}

// guardZones gives each zone its own contents, so that copying one into another shows.
func (c *Checker) guardZones() []guardZone {
	const randomBits = 1<<19 - 1
	var zones []guardZone
	size := c.session.Job.GuardBytes
	if size == 0 {
		return nil
	}
	for _, b := range c.session.Job.Buffers {
		for _, offset := range []int{0, size + b.Size()} {
			zone := guardZone{buffer: b, offset: offset}
			for word := range size / 4 {
				random := uint32(datasets.Seed(len(zones)).Bits(word))
				zone.contents = binary.LittleEndian.AppendUint32(zone.contents, c.guardBits|random&randomBits)
			}
			zones = append(zones, zone)
		}
	}
	return zones
}

func (c *Checker) writeGuards(bits uint32) error {
	c.guardBits = bits
	for _, zone := range c.guardZones() {
		if err := c.session.Whole(zone.buffer).Write(zone.offset, zone.contents); err != nil {
			return err
		}
	}
	return nil
}

func (c *Checker) brokenGuards() (faults []string, err error) {
	size := c.session.Job.GuardBytes
	got := make([]byte, size)
	for _, zone := range c.guardZones() {
		b := zone.buffer
		if err := c.session.Whole(b).Read(zone.offset, got); err != nil {
			return nil, err
		}
		if at := firstDifference(got, zone.contents); at >= 0 {
			where := "past the end"
			if zone.offset == 0 {
				where = "before the start"
			}
			// The shift by whole elements keeps the division from rounding a negative index up.
			index := (zone.offset+at+size*(b.ElementSize-1))/b.ElementSize - size
			faults = append(faults, fmt.Sprintf("%s: a kernel wrote %s, into the guard zone, at index %d of %d", b.Name,
				where, index, b.Count))
		}
	}
	return faults, nil
}
