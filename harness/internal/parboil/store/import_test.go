package store

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clsuite/harness/internal/fileio/tarfile"
	"clsuite/harness/internal/parboil/catalogue"
)

func (f *fixture) imports(source string, want ...string) error {
	f.t.Helper()
	sets, err := f.Import(f.t.Context(), source)
	if got := catalogue.IDs(sets); !slices.Equal(got, want) {
		f.t.Errorf("imported %v, want %v (%v)", got, want, err)
	}
	return err
}

func saved(t *testing.T, archive string) string {
	return filepath.Join(tree{"saved.tgz": archive}.write(t, t.TempDir()), "saved.tgz")
}

func TestImportOfParboilsArchive(t *testing.T) {
	f := newFixture(t)
	everything := listed.with(unlisted).with(tree{archiveName: f.archive})
	for _, source := range []string{saved(t, f.archive), f.archivePath()} {
		must(t, f.imports(source, "histo/small", "lbm/short"))
		f.holds(everything)
	}
	second := newFixture(t)
	must(t, second.imports(f.dir, "histo/small", "lbm/short"))
	second.holds(everything)
}

func TestImportOfAFolderAtAnyLevel(t *testing.T) {
	top := t.TempDir()
	listed.with(tree{"histo/small/input/.DS_Store": ""}).write(t, filepath.Join(top, "datasets"))
	for _, level := range []string{"", "datasets", "datasets/histo", "datasets/histo/small/"} {
		f := newFixture(t)
		must(t, f.imports(top+"/"+level, "histo/small"))
		f.holds(listed)
	}
}

func TestImportLeavesOutWhatCannotBeChecked(t *testing.T) {
	files := listed.with(unlisted).with(tree{"README": "repacked"})
	for _, source := range []string{files.write(t, t.TempDir()), saved(t, files.pack(t))} {
		f := newFixture(t)
		must(t, f.imports(source, "histo/small"))
		mentions(t, f.said, "left out lbm/short", "--dataset")
		f.holds(listed)
	}
}

func TestBadImportsNameTheCauseAndLeaveTheCacheClean(t *testing.T) {
	good, altered := listed.pack(t), listed.with(tree{"histo/small/output/b": "other output"})
	with := func(header tar.Header) string { return saved(t, listed.pack(t, header)) }
	for _, c := range []struct{ source, cause string }{
		{filepath.Join(t.TempDir(), "absent"), "no such file"},
		{t.TempDir(), "holds none of Parboil's sets"},
		{unlisted.write(t, t.TempDir()), "no set that can be checked"},
		{altered.write(t, t.TempDir()), "output/b is damaged"},
		{tree{"histo/small/input/a": "first input"}.write(t, t.TempDir()), "output/b is missing"},
		{saved(t, altered.pack(t)), "output/b is damaged"},
		{saved(t, ""), "not a gzipped tar archive"},
		{saved(t, "<html>Not Found</html>"), "not a gzipped tar archive"},
		{saved(t, good[:len(good)/2]), "cut short"},
		{saved(t, good[:len(good)-8]+"12345678"), "damaged"},
		{with(tar.Header{Name: "datasets/histo/small/input/../../../../../escaped"}), "leaves the folder"},
		{with(tar.Header{Name: filepath.Join(t.TempDir(), "escaped")}), "leaves the folder"},
		{with(tar.Header{Name: `datasets\..\..\escaped`}), "leaves the folder"},
		{with(tar.Header{Name: "datasets/x", Typeflag: tar.TypeSymlink, Linkname: ".."}), "is a link"},
		{with(tar.Header{Name: "datasets/x", Typeflag: tar.TypeLink, Linkname: "y"}), "is a link"},
		{with(tar.Header{Name: "datasets/x", Typeflag: tar.TypeFifo}), "neither a file nor a folder"},
		{with(tar.Header{Name: "datasets/x", Size: tarfile.MaxUnpackedBytes}), "limit of 4.0 GiB"},
		{with(tar.Header{Name: "datasets/histo/small/input/a"}), "exists"},
	} {
		f := newFixture(t)
		mentions(t, f.imports(c.source), c.source, c.cause)
		f.holds(nil)
	}
}

func FuzzWalkArchive(f *testing.F) {
	for _, header := range []tar.Header{{Name: "a/./b"}, {Name: "../a"}, {Name: "a", Typeflag: tar.TypeSymlink}} {
		stream, err := gzip.NewReader(strings.NewReader(listed.pack(f, header)))
		must(f, err)
		plain, err := io.ReadAll(stream)
		must(f, err)
		f.Add(plain)
	}
	f.Fuzz(func(t *testing.T, plain []byte) {
		var packed bytes.Buffer
		stream := gzip.NewWriter(&packed)
		_, err := stream.Write(plain)
		must(t, err)
		must(t, stream.Close())
		_ = tarfile.Walk(t.Context(), &packed, func(name string, _ io.Reader) error {
			if !filepath.IsLocal(name) {
				t.Errorf("visited %q", name)
			}
			return nil
		})
	})
}
