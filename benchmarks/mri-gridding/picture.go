package mrigridding

import (
	"image"
	"image/png"
	"io"
	"math"
)

// writeCentralSlice draws the magnitudes in the grid's middle plane, on a logarithmic scale.
func writeCentralSlice(w io.Writer, sums []float32, size [3]int) error {
	const decadesShown = 6
	picture := image.NewGray(image.Rect(0, 0, size[0], size[1]))
	plane := sums[2*len(picture.Pix)*((size[2]-1)/2):]
	decades := func(i int) float64 { return math.Log10(math.Hypot(float64(plane[2*i]), float64(plane[2*i+1]))) }
	brightest := math.Inf(-1)
	for i := range picture.Pix {
		if d := decades(i); d > brightest {
			brightest = d
		}
	}
	for i := range picture.Pix {
		if level := 1 + (decades(i)-brightest)/decadesShown; level > 0 {
			picture.Pix[i] = uint8(math.MaxUint8 * level)
		}
	}
	return png.Encode(w, picture)
}
