package store

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"clsuite/harness/internal/parboil/catalogue"
)

const archiveName = "all.tgz"

// tree is the files of a folder or an archive, by path.
type tree map[string]string

// The test catalogue has checksums for listed, and none for unlisted.
var (
	listed   = tree{"histo/small/input/a": "first input", "histo/small/output/b": "first output"}
	unlisted = tree{"lbm/short/input/c": "second input", "lbm/short/output/d": "second output"}
)

func (files tree) with(more tree) tree {
	merged := maps.Clone(files)
	maps.Copy(merged, more)
	return merged
}

func (files tree) write(t testing.TB, dir string) string {
	for name, contents := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o644))
	}
	return dir
}

// pack returns the files as a gzipped tar archive, under datasets/, followed by entries without data.
func (files tree) pack(t testing.TB, more ...tar.Header) string {
	var plain, packed bytes.Buffer
	entries := tar.NewWriter(&plain)
	must(t, entries.WriteHeader(&tar.Header{Name: "./", Typeflag: tar.TypeDir}))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(t, entries.WriteHeader(&tar.Header{Name: "./datasets/" + name, Size: int64(len(files[name]))}))
		_, err := entries.Write([]byte(files[name]))
		must(t, err)
	}
	for _, header := range more {
		must(t, entries.WriteHeader(&header))
	}
	// Closing fails after a header that claims data, which is what some tests are after.
	_ = entries.Close()
	stream := gzip.NewWriter(&packed)
	_, err := stream.Write(plain.Bytes())
	must(t, err)
	must(t, stream.Close())
	return packed.String()
}

func describe(path, contents string) catalogue.File {
	return catalogue.File{Path: path, Size: int64(len(contents)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(contents)))}
}

// A fixture is an empty store, with a catalogue that has no addresses.
type fixture struct {
	*Store
	t                *testing.T
	archive          string
	listed, unlisted []*catalogue.Set
	said             *bytes.Buffer
}

func newFixture(t *testing.T) *fixture { return fixtureFor(t, listed.with(unlisted).pack(t)) }

// fixtureFor returns a fixture whose catalogue has the given archive's checksum.
func fixtureFor(t *testing.T, archive string) *fixture {
	sets := []*catalogue.Set{
		{Benchmark: "histo", Name: "small", Files: []catalogue.File{describe("input/a", "first input"), describe("output/b", "first output")}},
		{Benchmark: "lbm", Name: "short", Files: []catalogue.File{{Path: "input/c"}}},
	}
	c := &catalogue.Catalogue{Sets: sets, Archive: catalogue.Archive{File: describe(archiveName, archive)}}
	f := &fixture{t: t, archive: archive, listed: sets[:1], unlisted: sets[1:], said: &bytes.Buffer{}}
	f.Store = New(filepath.Join(t.TempDir(), "cache"), c, func(format string, args ...any) { fmt.Fprintf(f.said, format+"\n", args...) })
	f.client.Pause = time.Millisecond
	return f
}

func (f *fixture) fetch(sets []*catalogue.Set, mirrors ...string) error {
	return f.Fetch(f.t.Context(), sets, Sources{Mirrors: mirrors})
}

// holds requires the cache to have exactly these files, apart from receipts and the lock.
func (f *fixture) holds(want tree) {
	f.t.Helper()
	got, cache := tree{}, os.DirFS(f.dir)
	must(f.t, fs.WalkDir(cache, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == receiptName || entry.Name() == "lock" {
			return nil
		}
		contents, err := fs.ReadFile(cache, name)
		got[name] = string(contents)
		return err
	}))
	if !maps.Equal(got, want) {
		f.t.Errorf("the cache holds %.20q, want %.20q", got, want)
	}
}

// A mirror is an HTTP server on loopback that counts its requests.
type mirror struct {
	*httptest.Server
	requests atomic.Int64
}

func serving(t *testing.T, handler http.HandlerFunc) *mirror {
	m := &mirror{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(m.Close)
	return m
}

func mirrorOf(t *testing.T, files tree) *mirror {
	return serving(t, http.FileServer(http.Dir(files.write(t, t.TempDir()))).ServeHTTP)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// mentions requires an error or a log to hold each of the texts.
func mentions(t *testing.T, message any, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(fmt.Sprint(message), text) {
			t.Errorf("%q is missing from:\n%v", text, message)
		}
	}
}
