package sad

import "fmt"

const (
	side              = 16 // of a macroblock, in pixels
	reach             = 16 // the longest shift along each axis
	span              = 2*reach + 1
	shifts            = span * span
	blocks            = 41
	sumsPerMacroblock = blocks * shifts

	maxPixel = 255
	maxSide  = 8192
)

// A video is two frames, row by row.
type video struct {
	width, height      int
	reference, current []uint16
}

// columns and rows count macroblocks.
func (v video) columns() int    { return v.width / side }
func (v video) rows() int       { return v.height / side }
func (v video) sumsPerRow() int { return v.columns() * sumsPerMacroblock }

func checkSize(width, height int) error {
	if min(width, height) < side || max(width, height) > maxSide || width%side != 0 || height%side != 0 {
		return fmt.Errorf("the frame is %d×%d, and its width and height must be multiples of %d, up to %d", width, height, side, maxSide)
	}
	return nil
}
