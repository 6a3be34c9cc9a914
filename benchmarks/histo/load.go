package histo

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"clsuite/datasets"
	"clsuite/harness"
)

// Values are 32-bit bin numbers, and the kernels count in 32 bits.
const maxCount = math.MaxUint32

// A problem is an image and the histogram that is wanted of it.
type problem struct {
	image values
	// The bins are shown in rows of columns.
	bins, columns int
	// picture is the dataset's own reference output, or nil.
	picture []byte
}

func load(c *harness.Case) (problem, error) {
	folder := c.Folder()
	if folder == nil {
		n, bins := c.SizeUpTo("n", maxCount), c.SizeUpTo("bins", maxCount)
		p := problem{image: harness.Input[uint32](c, "image", n), bins: bins}
		c.Generate(func() { p.columns = generate(p.image.Data, bins, c.Text("distribution")) })
		return p, nil
	}
	pixels, columns, rows, err := readImage(folder.Inputs[0])
	if err != nil {
		return problem{}, err
	}
	p := problem{image: harness.InputFrom(c, "image", pixels), bins: columns * rows, columns: columns}
	if folder.Output != "" {
		p.picture, err = readPicture(folder.Output, columns, rows)
	}
	return p, err
}

// readImage reads img.bin: the image's two sizes, the histogram's two, and a bin number for each pixel.
func readImage(path string) (pixels []uint32, columns, rows int, err error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, 0, 0, err
	}
	defer file.Close()
	header, err := datasets.Read[uint32](file, 4, "the header")
	if err != nil {
		return nil, 0, 0, err
	}
	n, bins := uint64(header[0])*uint64(header[1]), uint64(header[2])*uint64(header[3])
	if min(n, bins) < 1 || max(n, bins) > maxCount {
		return nil, 0, 0, file.Errorf("the header claims %d × %d pixels and %d × %d bins, but each count must be from 1 to %d",
			header[0], header[1], header[2], header[3], maxCount)
	}
	if pixels, err = datasets.Read[uint32](file, int(n), fmt.Sprintf("its %d × %d pixels", header[0], header[1])); err != nil {
		return nil, 0, 0, err
	}
	if i := slices.IndexFunc(pixels, func(bin uint32) bool { return uint64(bin) >= bins }); i >= 0 {
		return nil, 0, 0, file.Errorf("pixel %d has the value %d, which is past the last bin, %d", i, pixels[i], bins-1)
	}
	return pixels, int(header[2]), int(header[3]), file.End()
}

func readPicture(path string, columns, rows int) ([]byte, error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header := pictureHeader(columns, rows)
	what := fmt.Sprintf("a picture of %d × %d bins", columns, rows)
	data, err := datasets.Read[byte](file, len(header)+rows*rowBytes(columns), what)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(data, header) {
		return nil, file.Errorf("its header is not that of %s", what)
	}
	return data, file.End()
}
