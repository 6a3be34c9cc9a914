package plan

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

// isID tells a case's id from a folder's path.
func isID(name string) bool {
	benchmark, variant, dataset, _ := record.SplitID(name)
	_, err := os.Stat(name)
	if _, inFolder := os.Stat(benchmark + "/" + variant); inFolder == nil && !manifest.IsBenchmark(benchmark) {
		return false
	}
	return err != nil && strings.Trim(benchmark, ".") != "" && variant != "" && dataset != ""
}

// casesWithIDs plans names of which some are ids, each once.
func (s Selection) casesWithIDs(library *manifest.Library, device record.Device) ([]Case, error) {
	var cases []Case
	planned := map[string]bool{}
	for _, name := range s.Names {
		one := s
		one.Names, one.Keep, one.Skip = []string{name}, nil, nil
		if isID(name) {
			if err := one.narrowTo(name, library); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
		more, err := one.Cases(library, device)
		if err != nil {
			return nil, err
		}
		for _, c := range more {
			if c.ByID = isID(name); !planned[c.ID] {
				planned[c.ID], cases = true, append(cases, c)
			}
		}
	}
	return filter(cases, s.Keep, s.Skip)
}

// narrowTo takes from an id what no flag has said. Tables write * for the device's default variant, and
// a→b for two that are compared.
func (s *Selection) narrowTo(id string, library *manifest.Library) error {
	benchmark, variant, dataset, overrides := record.SplitID(id)
	b, err := library.FindNearby(benchmark)
	if err != nil {
		return err
	}
	if s.Variant == "" || s.VariantUnasked {
		_, compared, _ := strings.Cut(variant, "→")
		s.Variant = strings.TrimPrefix(cmp.Or(compared, variant), "*")
	}
	if folder, byPath := strings.CutPrefix(dataset, "path-"); byPath && !slices.Contains(b.DatasetNames(), dataset) {
		if _, err := os.Stat(folder); err != nil && s.Dataset == "" {
			return fmt.Errorf("its data came from a folder named %s: give that folder's path to --dataset", folder)
		}
		dataset = "./" + folder
	}
	s.fromID = true
	flagged, err := parseSweeps(s.Params)
	overrides = slices.DeleteFunc(overrides, func(pair string) bool { name, _, _ := strings.Cut(pair, "="); return flagged[name] != nil })
	s.Names, s.Dataset, s.Params, s.Breadth = []string{cmp.Or(b.Dir, b.Name)}, cmp.Or(s.Dataset, dataset), slices.Concat(overrides, s.Params), Plain
	return err
}
