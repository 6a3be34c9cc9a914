package mriq

import (
	"io"
	"math"

	"clsuite/datasets"
)

const (
	// maxTurns is the phase at which float32 keeps only three bits of a turn's fraction.
	maxTurns = 1 << 20
	// maxMagnitude keeps the sum of all weights finite.
	maxMagnitude = 1e15
)

// readScan reads Parboil's input: the two counts, then k, the voxels and φ.
func readScan(path string) (s scan, err error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	header, err := datasets.Read[int32](file, 2, "the header")
	if err != nil {
		return s, err
	}
	samples, voxels := int(header[0]), int(header[1])
	if samples < 1 || samples > maxSamples || voxels < 1 || voxels > maxVoxels {
		return s, file.Errorf("the header claims %d samples and %d voxels, and the limits are 1 to %d and 1 to %d",
			samples, voxels, maxSamples, maxVoxels)
	}
	if s.k, err = readBounded(file, 3*samples, "the samples' positions"); err != nil {
		return s, err
	}
	if s.voxels, err = readBounded(file, 3*voxels, "the voxels"); err != nil {
		return s, err
	}
	if s.phi, err = readBounded(file, 2*samples, "the samples' values"); err != nil {
		return s, err
	}
	if turns := 3 * largest(s.k) * largest(s.voxels); turns > maxTurns {
		return s, file.Errorf("phases may reach %.3g turns, past the %d that float32 resolves", turns, maxTurns)
	}
	return s, file.End()
}

func readBounded(file *datasets.Binary, count int, what string) ([]float32, error) {
	values, err := datasets.Read[float32](file, count, what)
	if size := largest(values); math.IsNaN(size) || size > maxMagnitude {
		return nil, file.Errorf("%s include a magnitude of %g, and the limit is %g", what, size, maxMagnitude)
	}
	return values, err
}

// largest returns the largest magnitude, or NaN if there is one.
func largest(values []float32) (size float64) {
	for _, value := range values {
		size = max(size, math.Abs(float64(value)))
	}
	return size
}

// describedSamples returns how many of the file's samples DESCRIPTION asks for.
func describedSamples(folder *datasets.Folder, inFile int) (int, error) {
	if len(folder.Parameters) == 0 {
		return inFile, nil
	}
	counts, err := folder.Counts("samples")
	if err != nil {
		return 0, err
	}
	return min(counts[0], inFile), nil
}

// readOutput reads Parboil's output: the number of voxels, then Q.
func readOutput(path string, voxels int) ([]float32, error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := datasets.Read[uint32](file, 1, "the header")
	if err != nil {
		return nil, err
	}
	if int(header[0]) != voxels {
		return nil, file.Errorf("the output is for %d voxels, and the input has %d", header[0], voxels)
	}
	q, err := datasets.Read[float32](file, 2*voxels, "Q")
	if err != nil {
		return nil, err
	}
	return q, file.End()
}

func writeOutput(w io.Writer, q []float32) error { return datasets.Write(w, uint32(len(q)/2), q) }
