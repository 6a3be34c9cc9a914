package manifesttext

import (
	"cmp"
	"fmt"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

// Names are those that are in use, in lower case.
type Names map[string]bool

// Take returns stem and ending as a name, with a number between them if that is in use.
func (n Names) Take(stem, separator, ending string) string {
	stem = cmp.Or(stem, "unnamed")
	name := stem + ending
	for i := 2; n[strings.ToLower(name)]; i++ {
		name = fmt.Sprint(stem, separator, i, ending)
	}
	n[strings.ToLower(name)] = true
	return name
}

// Reserved returns the names that a manifest has other uses for.
func Reserved() Names {
	names := Names{manifest.Index: true, manifest.Previous: true}
	for name := range new(manifest.Manifest).Scope(record.Device{}, nil, nil) {
		names[name] = true
	}
	return names
}
