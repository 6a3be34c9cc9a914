package datasets

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// A Folder is a dataset in Parboil's layout: input/, with an optional DESCRIPTION, and an optional output/. A host
// driver gets one from harness.Case.Folder.
type Folder struct {
	// Path is the folder that holds input/.
	Path string
	// Inputs are the paths of the input files, in DESCRIPTION's order. There is at least one.
	Inputs []string
	// Parameters are the words of DESCRIPTION's "Parameters:" line, without a leading "--".
	Parameters []string
	// Output is the path of the reference output, or "" where the folder has none.
	Output string
}

// Counts returns the first parameters, one for each name, as whole numbers from 1 up.
func (f *Folder) Counts(names ...string) ([]int, error) {
	path := filepath.Join(f.Path, "input", "DESCRIPTION")
	if len(f.Parameters) < len(names) {
		return nil, fmt.Errorf("%s needs the line \"Parameters: -- %s\"", path, strings.Join(names, " "))
	}
	counts := make([]int, len(names))
	for i, name := range names {
		var err error
		if counts[i], err = strconv.Atoi(f.Parameters[i]); err != nil || counts[i] < 1 {
			return nil, fmt.Errorf("%s: %s is %.40q, not a whole number from 1 up", path, name, f.Parameters[i])
		}
	}
	return counts, nil
}
