package mriq

import "slices"

const (
	maxSamples = 1 << 22
	maxVoxels  = 1 << 28
)

// A scan is the input. Each array holds one component after another, as Parboil's file does.
type scan struct {
	k      []float32 // kx, ky, kz, in turns per unit of length
	phi    []float32 // real, imaginary
	voxels []float32 // x, y, z
}

func (s scan) sampleCount() int { return len(s.k) / 3 }
func (s scan) voxelCount() int  { return len(s.voxels) / 3 }

// leading returns the scan with its first count samples only.
func (s scan) leading(count int) scan {
	cut := func(components []float32) (kept []float32) {
		for component := range slices.Chunk(components, s.sampleCount()) {
			kept = append(kept, component[:count]...)
		}
		return kept
	}
	return scan{k: cut(s.k), phi: cut(s.phi), voxels: s.voxels}
}
