package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"clsuite/harness/internal/parboil/download"
)

func TestACachedSetNeedsNoServer(t *testing.T) {
	f, server := newFixture(t), mirrorOf(t, listed)
	f.Progress = func(_ string, size int64) (func(int64), func()) {
		return func(done int64) { fmt.Fprintf(f.said, "%d/%d B\n", done, size) }, func() {}
	}
	must(t, f.fetch(f.listed, server.URL+"/"))
	f.holds(listed)
	mentions(t, f.said, "fetching histo/small (23 B) from "+server.URL, "23/23 B")
	if size, cached := f.Size(f.listed[0]); size != 23 || !cached {
		t.Errorf("Size gives %d, %t", size, cached)
	}
	must(t, f.fetch(f.listed, server.URL))
	if n := server.requests.Load(); n != 2 {
		t.Errorf("%d requests for two files", n)
	}
}

func TestMirrorsReplaceTheCataloguesAddresses(t *testing.T) {
	f := newFixture(t)
	files, archive := mirrorOf(t, listed), mirrorOf(t, tree{archiveName: f.archive})
	f.catalogue.Addresses, f.catalogue.Archive.Addresses = []string{files.URL}, []string{archive.URL}

	mentions(t, f.fetch(f.catalogue.Sets, mirrorOf(t, nil).URL), "cannot fetch histo/small, lbm/short")
	mentions(t, f.Fetch(t.Context(), f.catalogue.Sets, Sources{Offline: true}), "--offline", "suite datasets import")
	if n := files.requests.Load() + archive.requests.Load(); n > 0 {
		t.Errorf("the catalogue's addresses got %d requests", n)
	}
	must(t, f.fetch(f.catalogue.Sets))
	f.holds(listed.with(unlisted).with(tree{archiveName: f.archive}))
}

func TestOfflineStillReadsFolders(t *testing.T) {
	f, server := newFixture(t), mirrorOf(t, listed)
	folder := download.FileAddress(listed.write(t, t.TempDir())).String()
	must(t, f.Fetch(t.Context(), f.listed, Sources{Mirrors: []string{server.URL, folder}, Offline: true}))
	if f.holds(listed); server.requests.Load() > 0 {
		t.Error("it connected")
	}
}

func TestTheNextMirrorSuppliesTheRest(t *testing.T) {
	f := newFixture(t)
	first := mirrorOf(t, listed.with(tree{"histo/small/output/b": "wrong output"}))
	second := mirrorOf(t, tree{"histo/small/output/b": "first output"})
	must(t, f.fetch(f.listed, first.URL, second.URL))
	f.holds(listed)
}

func TestTheArchiveIsAnnouncedAndFetchedOnce(t *testing.T) {
	for _, suffix := range []string{"", "/" + archiveName} {
		f := newFixture(t)
		server := mirrorOf(t, tree{archiveName: f.archive})
		must(t, f.fetch(f.listed, server.URL+suffix))
		mentions(t, f.said, "archive ("+DescribeSize(int64(len(f.archive)), true)+")")
		f.holds(listed.with(tree{archiveName: f.archive}))
		must(t, f.Fetch(t.Context(), f.unlisted, Sources{Offline: true}))
		must(t, f.Verify(f.unlisted[0]))
	}
}

func TestASetWithoutChecksumsComesOnlyFromTheArchive(t *testing.T) {
	f := newFixture(t)
	mentions(t, f.fetch(f.unlisted, mirrorOf(t, unlisted).URL), archiveName+": HTTP 404", "vouches for lbm/short")
	f.holds(nil)
}

func TestACacheIsAMirror(t *testing.T) {
	first, second := newFixture(t), newFixture(t)
	must(t, first.fetch(first.catalogue.Sets, mirrorOf(t, tree{archiveName: first.archive}).URL))
	must(t, second.fetch(second.catalogue.Sets, serving(t, http.FileServer(http.Dir(first.dir)).ServeHTTP).URL))
	second.holds(listed.with(unlisted).with(tree{archiveName: first.archive}))
}

func TestFailuresNameTheCauseAndLeaveTheCacheClean(t *testing.T) {
	for cause, handler := range map[string]http.HandlerFunc{
		"wrong bytes":            func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "wrong input") },
		"HTTP 404":               http.NotFound,
		"HTTP 503":               func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"the connection was cut": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"the connection stalled": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(cause, func(t *testing.T) {
			f, first, second := newFixture(t), serving(t, handler), serving(t, handler)
			if strings.Contains(cause, "stalled") {
				f.client.Stall = 50 * time.Millisecond
			}
			err := f.fetch(f.listed, first.URL, strings.Replace(second.URL, "//", "//me:secret@", 1))
			mentions(t, err, first.URL+"/histo/small/input/a: "+cause, first.URL+"/"+archiveName+": ",
				second.Listener.Addr().String()+"/histo/small/input/a: "+cause, "suite datasets import "+archiveName)
			if strings.Contains(err.Error()+f.said.String(), "secret") {
				t.Error("the mirror's password was shown")
			}
			f.holds(nil)
		})
	}
}

func TestAStalledMirrorIsAskedOnceAndSparesItsNeighbour(t *testing.T) {
	f := newFixture(t)
	f.client.Stall = time.Second
	files := http.FileServer(http.Dir(listed.with(tree{archiveName: f.archive}).write(t, t.TempDir())))
	server := serving(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/stalls/") {
			<-r.Context().Done()
		}
		files.ServeHTTP(w, r)
	})
	must(t, f.fetch(f.catalogue.Sets, server.URL+"/stalls", server.URL))
	if n := server.requests.Load(); n != 4 {
		t.Errorf("%d requests for one stall and three files", n)
	}
}

func TestAHalfFetchedSetStaysOutAndIsContinued(t *testing.T) {
	f := newFixture(t)
	mentions(t, f.fetch(f.listed, mirrorOf(t, tree{"histo/small/input/a": "first input"}).URL), "output/b: HTTP 404")
	f.holds(tree{partialDir + "/histo/small/input/a": "first input"})
	must(t, f.fetch(f.listed, mirrorOf(t, tree{"histo/small/output/b": "first output"}).URL))
	f.holds(listed)
}

func TestAnotherArchiveIsRefused(t *testing.T) {
	f := newFixture(t)
	mentions(t, f.fetch(f.unlisted, mirrorOf(t, tree{archiveName: strings.Repeat("x", len(f.archive))}).URL), "wrong bytes")
	f.holds(nil)
}

func TestAnArchiveThatLacksTheSet(t *testing.T) {
	f := fixtureFor(t, listed.pack(t))
	mentions(t, f.fetch(f.unlisted, mirrorOf(t, tree{archiveName: f.archive}).URL), "does not hold lbm/short")
}

func TestDamageIsFoundAndRepaired(t *testing.T) {
	for name, cause := range map[string]string{
		"histo/small/input/a":      "input/a is damaged",
		"lbm/short/output/d":       "output/d is damaged",
		"lbm/short/" + receiptName: "is missing or damaged",
	} {
		f := newFixture(t)
		everything := listed.with(tree{archiveName: f.archive})
		server := mirrorOf(t, everything)
		must(t, f.fetch(f.catalogue.Sets, server.URL))
		tree{name: "other input", archiveName: "damaged too"}.write(t, f.dir)

		mentions(t, errors.Join(f.Verify(f.listed[0]), f.Verify(f.unlisted[0])), cause)
		mentions(t, f.Fetch(t.Context(), f.catalogue.Sets, Sources{Offline: true}), "--offline", archiveName+" is damaged")
		must(t, f.fetch(f.catalogue.Sets, server.URL))
		must(t, errors.Join(f.Verify(f.listed[0]), f.Verify(f.unlisted[0])))
	}
}

func TestConcurrentFetchesShareOneDownload(t *testing.T) {
	f := newFixture(t)
	server := mirrorOf(t, listed.with(tree{archiveName: f.archive}))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			own := New(f.dir, f.catalogue, t.Logf)
			if err := own.Fetch(t.Context(), f.catalogue.Sets, Sources{Mirrors: []string{server.URL}}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	f.holds(listed.with(unlisted).with(tree{archiveName: f.archive}))
	if n := server.requests.Load(); n != 3 {
		t.Errorf("%d requests for three files", n)
	}
}

func TestWaitingForTheLockCanBeInterrupted(t *testing.T) {
	f := newFixture(t)
	unlock, err := f.lock(t.Context())
	must(t, err)
	defer unlock()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := f.Fetch(ctx, f.listed, Sources{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	mentions(t, f.said, "waiting for another process")
}

func TestACacheThatCannotBeWrittenStillServes(t *testing.T) {
	f := newFixture(t)
	listed.write(t, f.dir)
	must(t, os.WriteFile(filepath.Join(f.dir, partialDir), nil, 0o644))
	must(t, f.fetch(f.listed))
	mentions(t, f.fetch(f.unlisted), "cannot write to the cache", "SUITE_CACHE")
}
