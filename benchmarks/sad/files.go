package sad

import (
	"fmt"
	"io"
	"slices"

	"clsuite/datasets"
)

type frame struct {
	width, height int
	pixels        []uint16
}

func readVideo(folder *datasets.Folder) (video, error) {
	if len(folder.Inputs) != 2 {
		return video{}, fmt.Errorf("%s: DESCRIPTION must name two inputs: the reference frame, then the current one", folder.Path)
	}
	reference, err := readFrame(folder.Inputs[0])
	if err != nil {
		return video{}, err
	}
	current, err := readFrame(folder.Inputs[1])
	if err != nil {
		return video{}, err
	}
	if current.width != reference.width || current.height != reference.height {
		return video{}, fmt.Errorf("%s: the frame is %d×%d, and the reference frame is %d×%d",
			folder.Inputs[1], current.width, current.height, reference.width, reference.height)
	}
	return video{current.width, current.height, reference.pixels, current.pixels}, nil
}

// readFrame reads Parboil's image: the width, the height and the pixels, all of 16 bits.
func readFrame(path string) (f frame, err error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return f, err
	}
	defer file.Close()
	header, err := datasets.Read[uint16](file, 2, "the header")
	if err != nil {
		return f, err
	}
	f.width, f.height = int(header[0]), int(header[1])
	if err := checkSize(f.width, f.height); err != nil {
		return f, file.Errorf("%w", err)
	}
	if f.pixels, err = datasets.Read[uint16](file, f.width*f.height, "the pixels"); err != nil {
		return f, err
	}
	if i := slices.IndexFunc(f.pixels, func(pixel uint16) bool { return pixel > maxPixel }); i >= 0 {
		return f, file.Errorf("pixel (%d, %d) is %d, and the limit is %d", i%f.width, i/f.width, f.pixels[i], maxPixel)
	}
	return f, file.End()
}

// savedRows lists the rows of macroblocks that Parboil's output holds: two each from the top, the
// middle and the bottom.
func (v video) savedRows() []int {
	last, middle := v.rows()-1, v.rows()/2
	return []int{0, min(1, last), max(middle-1, 0), middle, max(last-1, 0), last}
}

func (v video) outputHeader() []uint32 { return []uint32{uint32(len(v.savedRows()) * v.columns()), 0} }

// readOutput returns the rows in Parboil's output, by their numbers.
func readOutput(path string, v video) (map[int][]uint16, error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := datasets.Read[uint32](file, 2, "the header")
	if err != nil {
		return nil, err
	}
	if want := v.outputHeader(); !slices.Equal(header, want) {
		return nil, file.Errorf("the header is %d, and frames of this size give %d", header, want)
	}
	rows := map[int][]uint16{}
	for _, row := range v.savedRows() {
		sums, err := datasets.Read[uint16](file, v.sumsPerRow(), "a row of macroblocks")
		if err != nil {
			return nil, err
		}
		if earlier, repeated := rows[row]; repeated && !slices.Equal(earlier, sums) {
			return nil, file.Errorf("the two copies of macroblock row %d differ", row)
		}
		rows[row] = sums
	}
	return rows, file.End()
}

func writeOutput(w io.Writer, v video, sums []uint16) error {
	parts := []any{v.outputHeader()}
	for _, row := range v.savedRows() {
		parts = append(parts, sums[row*v.sumsPerRow():][:v.sumsPerRow()])
	}
	return datasets.Write(w, parts...)
}
