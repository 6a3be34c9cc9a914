package check

import (
	"cmp"
	"hash/maphash"
	"slices"

	"clsuite/harness/internal/bench/job"
)

// Up to this size, downloading a buffer is faster than a checksum kernel.
const mostHashedOnHost = 256 << 10

// watchedInputs leaves out flags, which may change, and what no kernel can write: read-only images and the
// host's ends of transfers.
func (c *Checker) watchedInputs() []*job.Buffer {
	return slices.DeleteFunc(slices.Clone(c.session.Job.Buffers), func(b *job.Buffer) bool {
		return b.Written || b.NoteIfChanged != "" || b.Image != nil || b.OnHost()
	})
}

// newDigest returns a function that takes the buffers' digest, and their present digest. The device is under test, so
// its checksum kernel is used only if it notices a changed byte.
func (c *Checker) newDigest(buffers []*job.Buffer) (take func() (uint64, error), present uint64, err error) {
	seed, bytes := maphash.MakeSeed(), 0
	for _, b := range buffers {
		bytes += b.Size()
	}
	if bytes > mostHashedOnHost {
		if checksum, err := c.session.NewChecksum(); err == nil {
			take = func() (uint64, error) {
				sums, err := checksum.Of(buffers)
				return maphash.Bytes(seed, sums), err
			}
			largest := slices.MaxFunc(buffers, func(a, b *job.Buffer) int { return cmp.Compare(a.Size(), b.Size()) })
			last := buffers[len(buffers)-1]
			present, err := take()
			noticesFlip := func(b *job.Buffer, at int) bool {
				restore, flipErr := c.session.Body(b).FlipBit(at)
				flipped, err := take()
				return cmp.Or(flipErr, err, restore()) == nil && flipped != present
			}
			if err == nil && noticesFlip(largest, largest.Size()/3) && noticesFlip(last, last.Size()-1) {
				return take, present, nil
			}
		}
	}
	take = func() (uint64, error) {
		var hash maphash.Hash
		hash.SetSeed(seed)
		for _, b := range buffers {
			if err := c.session.CopyTo(&hash, b); err != nil {
				return 0, err
			}
		}
		return hash.Sum64(), nil
	}
	present, err = take()
	return take, present, err
}
