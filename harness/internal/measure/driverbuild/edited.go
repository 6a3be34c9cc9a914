package driverbuild

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// releasedList is the built-in file that has a line from Fingerprint for each released host driver.
const releasedList = "released-drivers.txt"

// Edited reports whether a copy of the built-in benchmark name has Go source that the user changed: it is
// neither today's nor that of a release. Without the original's source in builtin, nothing counts as edited.
func Edited(dir string, builtin fs.FS, name string) bool {
	if originals, _ := fs.Glob(builtin, name+"/*.go"); len(originals) == 0 {
		return false
	}
	copied := os.DirFS(dir)
	released, _ := fs.ReadFile(builtin, releasedList)
	if strings.Contains(string(released), Fingerprint(name, copied)) {
		return false
	}
	return slices.ContainsFunc(sourceFiles(copied), func(file string) bool {
		return words(copied, file) != words(builtin, name+"/"+file)
	})
}

// Fingerprint identifies the source of a benchmark's host driver, which lies in folder.
func Fingerprint(name string, folder fs.FS) string {
	sum := sha256.New()
	for _, file := range sourceFiles(folder) {
		fmt.Fprintln(sum, file, words(folder, file))
	}
	return fmt.Sprintf("%s %.8x", name, sum.Sum(nil))
}

func sourceFiles(folder fs.FS) []string {
	files, _ := fs.Glob(folder, "*.go")
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") })
}

// words returns a file's text without the parts that an editor or git may change: line ends, blanks and a byte-order
// mark.
func words(folder fs.FS, file string) string {
	text, _ := fs.ReadFile(folder, file)
	return strings.Join(strings.Fields(strings.TrimPrefix(string(text), "\ufeff")), " ")
}
