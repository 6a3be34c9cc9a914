package plan

import (
	"slices"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

const (
	// sizeName is the parameter that is a benchmark's size, wherever there is one size.
	sizeName    = "n"
	largestTile = 8192
	mostTiles   = 5
	// Oclgrind runs as few as 12,000 work-items a second. A power of two suits the most kernels.
	largestSimulated = 1 << 14
)

// makesUpSizes reports whether this is a check of a benchmark that has no Go driver, lists no edges
// of its own, and has an n that neither the user nor a file ties down.
func (s Selection) makesUpSizes(b *manifest.Benchmark, own record.Values, sweeps sweeps) bool {
	if s.Breadth != Edges && s.Breadth != Thorough || sweeps.of(own)[sizeName] != nil {
		return false
	}
	for _, buffer := range b.Buffers {
		if buffer.File != "" || buffer.ExpectFile != "" {
			return false
		}
	}
	_, hasSize := own[sizeName].(int64)
	return hasSize && b.IsDeclarative() && b.Edges == nil
}

// boundarySizes returns the smallest sizes, primes up to n, and the sizes around each tile's boundary.
func boundarySizes(n int64, tiles []int64) []int64 {
	sizes := slices.DeleteFunc([]int64{7, 97, 1021}, func(prime int64) bool { return prime > n })
	sizes = append(sizes, 1, 2)
	for _, tile := range tiles {
		sizes = append(sizes, tile-1, tile, tile+1)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// tiles guesses how many elements a work-group takes: its size, a define, or the two multiplied.
func tiles(b *manifest.Benchmark, variant string, scope formula.Scope, defines record.Values) []int64 {
	var groups, factors []int64
	for _, launch := range b.LaunchesOf(variant) {
		for _, text := range launch.Local {
			// A mistake in the expression is reported when the case runs.
			if size, err := formula.Evaluate(string(text), scope); err == nil {
				groups = append(groups, int64(min(size.Float(), largestTile)))
			}
		}
	}
	for _, name := range defines.Names() {
		if factor, ok := defines[name].(int64); ok && factor <= largestTile && !slices.Contains(groups, factor) {
			factors = append(factors, factor)
		}
	}
	found := slices.Compact(slices.Sorted(slices.Values(groups)))
	for _, factor := range factors {
		for _, group := range groups {
			if !slices.Contains(found, factor*group) {
				found = append(found, factor*group)
			}
		}
	}
	found = slices.DeleteFunc(append(found, factors...), func(tile int64) bool { return tile < 2 || tile > largestTile })
	return found[:min(len(found), mostTiles)]
}

// trials returns the made-up settings that a check adds to a variant's listed ones.
func (s Selection) trials(b *manifest.Benchmark, variant string, own record.Values, listed []record.Values, device record.Device) []record.Values {
	defines := b.Variants[variant].Defines.With(s.Defines)
	scope := b.Scope(device, own.With(listed[0]), defines)
	var trials []record.Values
	for _, size := range boundarySizes(own[sizeName].(int64), tiles(b, variant, scope, defines)) {
		taken := func(setting record.Values) bool { return own.With(setting)[sizeName] == size }
		if !slices.ContainsFunc(listed, taken) {
			trials = append(trials, listed[0].With(record.Values{sizeName: size}))
		}
	}
	return trials
}

// shrunk cuts the size of each setting down to what Oclgrind can run.
func shrunk(settings []record.Values, own record.Values) []record.Values {
	for i, setting := range settings {
		if size, _ := own.With(setting)[sizeName].(int64); size > largestSimulated {
			settings[i] = setting.With(record.Values{sizeName: int64(largestSimulated)})
		}
	}
	return distinct(settings, own, nil)
}
