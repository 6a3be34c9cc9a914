package cutcp

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness/verify"
)

// An expectation holds these numbers for each point.
type expectation = []float32

const (
	sumField       = iota // over the point's atoms
	allowedField          // the error allowed in that sum
	clearanceField        // how far the nearest atom is beyond the exclusion radius
	fields
)

// A tally gathers what the atoms in reach of one point add to it.
type tally struct {
	sum, magnitude float64
	atoms          int
	// closeness is 1/s of the nearest atom.
	closeness float64
}

// distanceError bounds float32's error in the distance from an atom to a point: the atom's offset
// from the origin is rounded, and then its offset from the point.
func (s system) distanceError() float64 {
	diagonal := spacing * math.Hypot(math.Hypot(float64(s.size[0]), float64(s.size[1])), float64(s.size[2]))
	return verify.Roundoff32 * (diagonal + cutoff)
}

// reference spreads each atom over the points around it, a plane at a time. The manifest derives
// the tolerance.
func (s system) reference() expectation {
	const termRoundings = 16
	want := make(expectation, fields*s.points())
	slack := s.distanceError()
	datasets.Parallel(s.size[2], func(start, end int) {
		plane := make([]tally, s.planePoints())
		for z := start; z < end; z++ {
			clear(plane)
			s.spreadAtoms(plane, z, slack)
			for i, t := range plane {
				allowed := t.magnitude * (slack + (termRoundings+2*math.Sqrt(float64(t.atoms)))*verify.Roundoff32)
				point := want[fields*(z*len(plane)+i):]
				point[sumField], point[allowedField] = float32(t.sum), float32(allowed)
				point[clearanceField] = float32(1/t.closeness - exclusion)
			}
		}
	})
	return want
}

func (s system) spreadAtoms(plane []tally, z int, slack float64) {
	// An atom just past the cutoff adds nothing, but rounding may let it add a trace.
	reach := cutoff + slack
	for i := range s.atomCount() {
		at, charge := s.atom(i)
		if charge == 0 {
			continue
		}
		dz2 := squaredGap(z, at[2])
		for y, endY := s.within(1, at[1], reach*reach-dz2); y < endY; y++ {
			dyz2 := dz2 + squaredGap(y, at[1])
			for x, endX := s.within(0, at[0], reach*reach-dyz2); x < endX; x++ {
				s2 := dyz2 + squaredGap(x, at[0])
				closeness, fade := 1/math.Sqrt(s2), max(1-s2*(1.0/(cutoff*cutoff)), 0)
				t := &plane[y*s.size[0]+x]
				t.sum += charge * closeness * fade * fade
				t.magnitude += math.Abs(charge) * closeness * (fade + slack)
				t.atoms++
				t.closeness = max(t.closeness, closeness)
			}
		}
	}
}
