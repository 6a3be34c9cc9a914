package sample

import (
	"cmp"
	"math/rand/v2"
	"regexp"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
)

const (
	mebibyte = 1 << 20
	// Devices under-report their caches (4.3 MB for the H100's 50 MB), so a flush has a floor.
	leastFlushGPU = 256 * mebibyte
	leastFlushCPU = 64 * mebibyte
	sweepItemSize = 16
)

// prepareCache makes the flush for a cold cache. A warm cache needs no preparation, because poisoning
// and checking the outputs touch only what the kernels have just written.
func (s *Sampler) prepareCache() (err error) {
	if s.Settings.Cache == record.Cold && !s.Session.Device.Simulated() {
		s.flush, err = s.newFlush()
	}
	return err
}

// checkInputs is called after every execution. Reading the inputs disturbs a warm cache, and restoring the cache costs
// one more execution. So with a warm cache the inputs are checked only at random, which no kernel can foresee.
func (s *Sampler) checkInputs() error {
	const oneIn = 4
	if s.flush != nil {
		return s.Checker.CheckInputs()
	}
	if rand.IntN(oneIn) != 0 {
		return nil
	}
	if err := s.Checker.CheckInputs(); err != nil {
		return err
	}
	if _, err := s.executeUnchecked(false); err != nil {
		return err
	}
	return s.Checker.After()
}

// These match the instruction sets, and Mesa's names, of AMD's GPUs that have an Infinity Cache.
var (
	cdnaWithCache = regexp.MustCompile(`\bgfx9[45]\w\b`)
	rdnaWithCache = regexp.MustCompile(`(?i)\b(gfx(103[0124]|110[0-2]|1151|120\d)|navi[2-4]\d)\b`)
)

// lastLevelCache returns the bytes that a flush must displace. ROCm reports its L1 as the cache, so an AMD GPU
// is taken to have the largest Infinity Cache of its family.
func lastLevelCache(device record.Device) int {
	switch {
	case cdnaWithCache.MatchString(device.Name):
		return max(device.Cache, 256*mebibyte)
	case rdnaWithCache.MatchString(device.Name):
		return max(device.Cache, 128*mebibyte)
	}
	return device.Cache
}

// newFlush returns a function that reads a large buffer. The buffer shrinks if too little memory is free.
func (s *Sampler) newFlush() (func() error, error) {
	device := s.Session.Device
	cache := lastLevelCache(device)
	wanted := max(2*cache, leastFlushCPU)
	if device.Type == "gpu" {
		wanted = max(4*cache, leastFlushGPU)
	}
	free := device.GlobalMemory - s.Session.Job.DeviceBytes()
	planned := max(1, min(wanted, device.MaxAllocation, free/2)/mebibyte)
	for mebibytes := planned; mebibytes > 0; mebibytes /= 2 {
		flush, err := s.flushOf(mebibytes * mebibyte)
		if execute.OutOfMemory(err) || execute.OutOfResources(err) {
			continue
		}
		if mebibytes < planned || mebibytes*mebibyte < cache {
			s.Case.Warn(record.PartialFlush, "too little memory is left to flush the whole cache")
		}
		return flush, err
	}
	s.Case.Warn(record.PartialFlush, "no memory is left to flush the cache")
	return nil, nil
}

func (s *Sampler) flushOf(bytes int) (flush func() error, err error) {
	items := bytes / sweepItemSize
	noise, noiseErr := s.Session.HarnessKernel("scatter_noise")
	sweep, sweepErr := s.Session.HarnessKernel("sweep")
	if err := cmp.Or(noiseErr, sweepErr); err != nil {
		return nil, err
	}
	memory, err := s.Session.Keep(bytes, func(memory execute.Memory) error {
		if err := noise.SetMemory(0, memory); err != nil {
			return err
		}
		return noise.Launch(items)
	})
	if err == nil {
		err = sweep.SetMemory(0, memory)
	}
	return func() error { return sweep.Launch(items) }, err
}
