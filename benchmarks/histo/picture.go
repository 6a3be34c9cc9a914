package histo

import (
	"encoding/binary"

	"clsuite/harness"
)

const bytesPerPixel = 3

// picture draws the counts in shades of red, as the BMP file that Parboil writes. A library's
// encoder would not do: Parboil's size fields leave out the rows' padding.
func picture(histogram []uint8, columns int) []byte {
	rows := harness.CeilDiv(len(histogram), columns)
	pixels := make([]byte, rows*rowBytes(columns))
	red := shades()
	for bin, count := range histogram {
		// BMP stores the bottom row first, and blue before red.
		pixels[(rows-1-bin/columns)*rowBytes(columns)+bin%columns*bytesPerPixel+2] = red[count]
	}
	return append(pictureHeader(columns, rows), pixels...)
}

func rowBytes(columns int) int { return harness.CeilDiv(bytesPerPixel*columns, 4) * 4 }

func pictureHeader(columns, rows int) []byte {
	const headerBytes, infoBytes, onePlaneOf24Bits = 54, 40, 1 | 24<<16
	size := bytesPerPixel * columns * rows
	header := []byte("BM")
	for _, field := range []int{headerBytes + size, 0, headerBytes, infoBytes, columns, rows, onePlaneOf24Bits, 0, size, 0, 0, 0, 0} {
		header = binary.LittleEndian.AppendUint32(header, uint32(field))
	}
	return header
}

// shades gives count n the shade ⌊255·∛(1 + 63n/255) / 4⌋, worked out in integers, and 0 black.
func shades() (red [256]uint8) {
	shade := 0
	for n := 1; n < len(red); n++ {
		for next := shade + 1; 64*next*next*next <= 255*255*(255+63*n); next++ {
			shade = next
		}
		red[n] = uint8(shade)
	}
	return red
}
