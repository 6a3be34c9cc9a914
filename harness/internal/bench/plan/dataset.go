package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/parboil/layout"
	"clsuite/harness/internal/record"
	"clsuite/internal/suggest"
)

// A dataset is generated, or read from folder, or one of Parboil's sets.
type dataset struct {
	name, folder, givenPath string
	set                     *catalogue.Set
	own                     record.Values
}

func (d dataset) generated() bool { return d.folder == "" && d.set == nil }

// DatasetNames returns the names that select a dataset of b: the generated ones, then Parboil's.
func DatasetNames(b *manifest.Benchmark) []string {
	names := b.DatasetNames()
	if b.Folder != nil {
		for _, set := range catalogue.Parboil().Of(b.Name) {
			names = append(names, set.Dataset())
		}
	}
	return names
}

func (s Selection) dataset(b *manifest.Benchmark) (dataset, error) {
	wanted := s.Dataset
	if wanted == "" {
		preferred := []string{"default", b.DatasetNames()[0]}
		if s.PreferSmall {
			preferred = append([]string{"small"}, preferred...)
		}
		wanted = preferred[slices.IndexFunc(preferred, func(name string) bool { return slices.Contains(b.DatasetNames(), name) })]
	}
	name, unknown := suggest.Match("dataset", wanted, DatasetNames(b))
	if _, generated := b.Datasets[name]; unknown == nil && generated {
		return dataset{name: name, own: b.OwnParams(name)}, nil
	}
	if unknown == nil {
		return dataset{name: name, set: catalogue.Parboil().Find(b.Name, name), own: b.OwnParams("")}, nil
	}
	if _, err := os.Stat(wanted); err != nil && filepath.Base(wanted) == wanted {
		return dataset{}, absent{unknown}
	}
	if b.Folder == nil {
		return dataset{}, absent{fmt.Errorf("it generates its data and reads no folder: %w", unknown)}
	}
	folder, err := layout.OpenFolder(wanted)
	if err != nil {
		return dataset{}, err
	}
	return dataset{name: "path-" + filepath.Base(folder.Path), folder: folder.Path, givenPath: folder.Path, own: b.OwnParams("")}, nil
}
