package cutcp

import (
	"io"
	"math"

	"clsuite/datasets"
)

// A summary is what Parboil's output keeps of a lattice: the sum of all magnitudes, and the first
// and the last plane.
type summary struct {
	total       float32
	first, last []float32
}

func summarize(s system, potential []float32) summary {
	total := 0.0
	for _, v := range potential {
		total += math.Abs(float64(v))
	}
	return summary{float32(total), potential[:s.planePoints()], potential[len(potential)-s.planePoints():]}
}

func readSummary(path string, s system) (*summary, error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := datasets.Read[uint32](file, 2, "the header")
	if err != nil {
		return nil, err
	}
	plane := s.planePoints()
	if int(header[1]) != plane {
		return nil, file.Errorf("the output's planes have %d points, and the atoms give %d", header[1], plane)
	}
	planes, err := datasets.Read[float32](file, 2*plane, "two planes")
	if err != nil {
		return nil, err
	}
	return &summary{math.Float32frombits(header[0]), planes[:plane], planes[plane:]}, file.End()
}

func (s summary) write(w io.Writer) error {
	return datasets.Write(w, s.total, uint32(len(s.first)), s.first, s.last)
}
