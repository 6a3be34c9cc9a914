package catalogue

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestParboilIsWellFormed(t *testing.T) {
	c := Parboil()
	checksum := regexp.MustCompile(`^[0-9a-f]{64}$`)
	if !checksum.MatchString(c.Archive.SHA256) || c.Archive.Size == 0 || c.Licence == "" || c.Credit == "" {
		t.Errorf("the archive, the licence or the credit is not described: %+v", c.Archive)
	}
	benchmarks, withChecksums := map[string]bool{}, 0
	for _, set := range c.Sets {
		benchmarks[set.Benchmark] = true
		if c.Find(set.Benchmark, set.Name) != set {
			t.Errorf("%s is listed twice", set.ID())
		}
		if set.HasChecksums() {
			withChecksums++
		}
		for _, file := range set.Files {
			if !filepath.IsLocal(file.Path) || checksum.MatchString(file.SHA256) != set.HasChecksums() {
				t.Errorf("%s: bad entry %+v", set.ID(), file)
			}
		}
	}
	if len(benchmarks) != 11 || len(c.Sets) != 25 || withChecksums != 12 {
		t.Errorf("%d benchmarks and %d sets, %d with checksums; want 11, 25 and 12", len(benchmarks), len(c.Sets), withChecksums)
	}
}

func TestParboilMatchesTheRealFiles(t *testing.T) {
	root := os.Getenv("SUITE_TEST_DATASETS")
	if root == "" {
		t.Skip("SUITE_TEST_DATASETS is not set")
	}
	compared := 0
	for _, set := range Parboil().Sets {
		for _, file := range set.Files {
			path := filepath.Join(root, set.ID(), file.Path)
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			compared++
			if err = file.CheckSize(info.Size()); set.HasChecksums() {
				err = file.Check(path)
			}
			if err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
	if compared == 0 {
		t.Errorf("%s holds none of the catalogue's files", root)
	}
}

func TestSelect(t *testing.T) {
	for names, want := range map[string][]string{
		"histo":                           {"histo/default", "histo/large"},
		"histo/":                          {"histo/default", "histo/large"},
		"histo/large histo":               {"histo/large", "histo/default"},
		"BFS/ny sgemm/parboil-small sad/": {"bfs/NY", "sgemm/small", "sad/default", "sad/large"},
	} {
		sets, err := Parboil().Select(strings.Fields(names))
		if err != nil || !slices.Equal(IDs(sets), want) {
			t.Errorf("%s: got %v, %v; want %v", names, IDs(sets), err, want)
		}
	}
	for name, want := range map[string]string{
		"hist":        `did you mean "histo"`,
		"histo/larg":  `did you mean "histo/large"`,
		"histo/../..": "unknown set",
		"":            "unknown Parboil benchmark",
	} {
		if _, err := Parboil().Select([]string{name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}
