package peak

import (
	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"
)

const (
	// The first compute capability that computes on halves.
	halvesSM = 53
	// A chain starts below −1000 and gains 1 in a pass, so it stays among the whole numbers that a half holds.
	lowestHalfStart, maxHalfPasses = -2040, 2048
)

func multiplyAddHalves(c *harness.Case) error {
	device, width := c.Device(), 2
	if device.NvidiaSM < halvesSM && !device.Has("cl_khr_fp16") {
		c.Skip("the device lacks cl_khr_fp16")
	}
	// Many GPUs reach their rate only on pairs.
	if device.NvidiaSM == 0 {
		width = min(max(width, c.Defined("COMPUTE_BYTES")/2), widestVector)
	}
	if err := useVector(c, "float", width, "COMPUTE_BYTES"); err != nil {
		return err
	}
	passes, count := c.SizeUpTo("passes", maxHalfPasses), c.Fit("CHAINS", maxChains)
	over, lanes := spread(c, width)

	starts, seed := harness.Input[float32](c, "starts", startCount), c.Seed(startSeed)
	datasets.Fill(starts.Data, func(i int) float32 { return float32(lowestHalfStart + seed.Below(i, maxStart)) })
	gain := chains[float32]{follow: func(x []float32, steps int) {
		for k := range x {
			x[k] += float32(steps / stepsPerPass)
		}
	}}
	want := gain.sums(starts.Data, width, count, passes*stepsPerPass)
	sums := harness.Output[float32](c, "sums", lanes)
	sums.Expect(func(got []float32) verify.Result { return repeats(got, want) })

	c.Define("STARTS", startCount)
	c.Define("STEPS", stepsPerPass)
	// x goes to 2x + 2, and that to x + 16 in a pass's first pair, and to x − 1 in the other 15. No fewer pairs gain 1.
	// One addend would do for those 15, but baselines replay released kernels, which read two in turn.
	c.Launch("multiply_add_halves", over, starts, uint32(passes), [2]float32{2, 0.5}, [4]float32{15, -2, -2, 2}, sums)
	c.Work(harness.Work{Flops: 2 * lanes * count * passes * stepsPerPass, Arithmetic: "fp16"})
	return nil
}
