// Package catalogue knows which datasets Parboil has, and what their files must hash to.
package catalogue

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"clsuite/internal/suggest"

	"github.com/BurntSushi/toml"
)

// prefix turns the name of a set into the name of a dataset, as in "parboil-default".
const prefix = "parboil-"

// A Catalogue lists sets and where to get them.
type Catalogue struct {
	Licence string `toml:"licence"`
	Credit  string `toml:"credit"`
	// Addresses serve single files, at <benchmark>/<set>/<path>.
	Addresses []string `toml:"addresses"`
	Archive   Archive  `toml:"archive"`
	Sets      []*Set   `toml:"set"`
}

// An Archive is a gzipped tar file that holds every set.
type Archive struct {
	File
	Addresses []string `toml:"addresses"`
}

// A Set is one dataset of one benchmark.
type Set struct {
	Benchmark string `toml:"benchmark"`
	Name      string `toml:"name"`
	// Licence and Credit apply in addition to the catalogue's.
	Licence string `toml:"licence"`
	Credit  string `toml:"credit"`
	Files   []File `toml:"files"`
}

// A File is known by its path, with slashes. Size and SHA256 are zero where they are not known.
type File struct {
	Path   string `toml:"path" json:"path"`
	Size   int64  `toml:"size" json:"size,omitempty"`
	SHA256 string `toml:"sha256" json:"sha256,omitempty"`
}

// Parboil returns the catalogue that is compiled in.
var Parboil = sync.OnceValue(func() *Catalogue {
	var c Catalogue
	meta, err := toml.Decode(parboilTOML, &c)
	if err != nil || len(meta.Undecoded()) > 0 {
		panic(fmt.Sprintf("the embedded catalogue is invalid: error %v, unknown keys %v", err, meta.Undecoded()))
	}
	return &c
})

// ID returns "<benchmark>/<set>", which is also the set's path in a cache or on a mirror.
func (s *Set) ID() string { return s.Benchmark + "/" + s.Name }

// Dataset returns the name that --dataset takes for the set.
func (s *Set) Dataset() string { return prefix + s.Name }

// HasChecksums reports whether the set's files can be checked without the archive.
func (s *Set) HasChecksums() bool {
	return len(s.Files) > 0 && !slices.ContainsFunc(s.Files, func(f File) bool { return f.SHA256 == "" })
}

// Size returns the sum of the known sizes, and whether that is the whole set.
func (s *Set) Size() (bytes int64, exact bool) {
	exact = s.HasChecksums()
	for _, file := range s.Files {
		bytes += file.Size
		exact = exact && file.Size > 0
	}
	return bytes, exact
}

// Of returns the sets of one benchmark.
func (c *Catalogue) Of(benchmark string) []*Set {
	return slices.DeleteFunc(slices.Clone(c.Sets), func(s *Set) bool { return s.Benchmark != benchmark })
}

// Find returns a benchmark's set by its name, with or without prefix and in any letter case, or nil.
func (c *Catalogue) Find(benchmark, name string) *Set {
	for _, set := range c.Sets {
		named := strings.EqualFold(set.Name, name) || strings.EqualFold(set.Dataset(), name)
		if named && strings.EqualFold(set.Benchmark, benchmark) {
			return set
		}
	}
	return nil
}

// Select returns the sets for names such as "histo/default", or "histo" for all of a benchmark's.
func (c *Catalogue) Select(names []string) ([]*Set, error) {
	var selected []*Set
	for _, name := range names {
		sets, err := c.named(name)
		if err != nil {
			return nil, err
		}
		for _, set := range sets {
			if !slices.Contains(selected, set) {
				selected = append(selected, set)
			}
		}
	}
	return selected, nil
}

func (c *Catalogue) named(name string) ([]*Set, error) {
	var benchmarks []string
	for _, set := range c.Sets {
		benchmarks = append(benchmarks, set.Benchmark)
	}
	benchmark, setName, _ := strings.Cut(strings.TrimSuffix(name, "/"), "/")
	benchmark, err := suggest.Match("Parboil benchmark", benchmark, benchmarks)
	if err != nil {
		return nil, err
	}
	if setName == "" {
		return c.Of(benchmark), nil
	}
	if set := c.Find(benchmark, setName); set != nil {
		return []*Set{set}, nil
	}
	return nil, suggest.Unknown("set", name, IDs(c.Of(benchmark)))
}

// IDs returns the ID of each set.
func IDs(sets []*Set) []string {
	ids := make([]string, len(sets))
	for i, set := range sets {
		ids[i] = set.ID()
	}
	return ids
}
