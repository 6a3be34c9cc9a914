package plan

import (
	"fmt"
	"slices"
	"sort"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

const (
	// sizeName is the parameter that is a benchmark's size, wherever there is one size.
	sizeName = "n"
	// A tile up to smallTile is always tried, and one up to largestTile if a dataset is that large. A size
	// past the datasets' could take hours where n is the side of a matrix.
	smallTile, largestTile = 8192, 1 << 20
	// Oclgrind runs as few as 12,000 work-items a second. A power of two suits the most kernels.
	largestSimulated = 1 << 14
)

// triesBoundaries reports whether this is a check, in which the user has not chosen the size.
func (s Selection) triesBoundaries(own record.Values, sweeps sweeps) bool {
	return (s.Breadth == Edges || s.Breadth == Thorough) && sweeps.of(own)[sizeName] == nil
}

// makesUpSizes reports whether this is a check of a benchmark that lists no edges of its own, and whose size is free.
func (s Selection) makesUpSizes(b *manifest.Benchmark, own record.Values, sweeps sweeps) bool {
	return s.triesBoundaries(own, sweeps) && b.Edges == nil && whySizeIsFixed(b, own) == ""
}

// whySizeIsFixed returns why no sizes can be made up for a benchmark, or "".
func whySizeIsFixed(b *manifest.Benchmark, own record.Values) string {
	if !b.IsDeclarative() {
		return "a benchmark with a host driver must list them, as in edges = [{ n = 1 }, { n = 65 }]"
	}
	for _, buffer := range b.Buffers {
		if buffer.File != "" || buffer.ExpectFile != "" {
			return "its .npy files hold one size only"
		}
	}
	if _, hasSize := own[sizeName].(int64); !hasSize {
		return "there is no integer parameter n. Name the size n, or list sizes, as in edges = [{ rows = [1, 65] }]"
	}
	return ""
}

// untriedBoundaries returns the note for a check that has no boundary size, or nil. A pass could otherwise be taken
// for one at all sizes. It says nothing of an empty list of edges, or of a built-in benchmark that has no size.
func (s Selection) untriedBoundaries(b *manifest.Benchmark, data dataset, sweeps sweeps) []string {
	var reason string
	switch {
	case !s.triesBoundaries(data.own, sweeps):
	case !data.generated():
		reason = "the dataset's files hold one size only"
	case b.Edges == nil && b.Dir != "":
		reason = whySizeIsFixed(b, data.own)
	}
	if reason == "" {
		return nil
	}
	return []string{"no boundary size was tried: " + reason}
}

// isEdge reports whether a check has a setting because the manifest lists it under edges.
func (s Selection) isEdge(b *manifest.Benchmark, own, setting record.Values) bool {
	params := own.With(setting)
	isListed := func(edge record.Values) bool {
		return !slices.ContainsFunc(edge.Names(), func(name string) bool { return edge[name] != params[name] })
	}
	return (s.Breadth == Edges || s.Breadth == Thorough) && slices.ContainsFunc(b.Edges, func(edge record.Values) bool {
		// An edge that only repeats the dataset's own values is the plain case.
		return isListed(edge) && own.With(edge).String() != own.String()
	})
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

// tiles guesses how many elements a work-group takes: its size, a define, the two multiplied, or the n
// past which a launch first grows.
func tiles(c Case, device record.Device) (found []int64) {
	// A mistake in an expression is reported when the case runs.
	evaluate := func(text manifest.Expression, params record.Values) int64 {
		params, err := c.Of.WithDerived(params)
		if err != nil {
			return 0
		}
		size, err := formula.Evaluate(string(text), c.Of.Scope(device, params, c.Defines))
		if err != nil {
			return 0
		}
		return int64(min(size.Float(), 1<<31))
	}
	var groups []int64
	for _, launch := range c.Of.LaunchesOf(c.Variant) {
		for _, text := range launch.Local {
			groups = append(groups, evaluate(text, c.Params))
		}
		for _, text := range launch.Global {
			at := func(n int) int64 { return evaluate(text, c.Params.With(record.Values{sizeName: int64(n)})) }
			const searched = 1 << 30
			if step := sort.Search(searched, func(n int) bool { return at(n+1) > at(1) }); step < searched {
				found = append(found, int64(step))
			}
		}
	}
	found = append(found, groups...)
	for _, value := range c.Defines {
		factor, isWhole := value.(int64)
		if !isWhole || factor > 1<<31 || slices.Contains(groups, factor) {
			continue
		}
		found = append(found, factor)
		for _, group := range groups {
			found = append(found, factor*group)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(tile int64) bool { return tile < 2 })
}

// tileLimit returns the largest tile whose sizes are tried.
func tileLimit(b *manifest.Benchmark, device record.Device) int64 {
	if device.Simulated() {
		return largestSimulated
	}
	limit := int64(smallTile)
	for _, name := range b.DatasetNames() {
		n, _ := b.OwnParams(name)[sizeName].(int64)
		limit = max(limit, n)
	}
	return min(limit, largestTile)
}

// trials returns the made-up settings that a check adds to a variant's listed ones. first is the case of the
// first of those, and gets a note of the tiles that are too large to try.
func (s Selection) trials(
	first *Case, own record.Values, listed []record.Values, device record.Device,
) (trials []record.Values) {
	tuned := *first
	if s.Tune != nil {
		s.Tune(&tuned)
	}
	all := tiles(tuned, device)
	tried, _ := slices.BinarySearch(all, tileLimit(first.Of, device)+1)
	if left := all[tried:]; len(left) > 0 {
		const note = "not tried, because they are too large: the sizes around the tiles %v. --param n=… tries one"
		first.Notes = append(first.Notes, fmt.Sprintf(note, left))
	}
	for _, size := range boundarySizes(own[sizeName].(int64), all[:tried]) {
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
