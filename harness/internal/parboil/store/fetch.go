package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/parboil/catalogue"
)

// Fetch brings those of the sets into the cache that are not intact there. If all are, it neither
// connects nor writes. A set that cannot be had does not stop the others.
func (s *Store) Fetch(ctx context.Context, sets []*catalogue.Set, from Sources) error {
	fileBases, archives, err := s.addresses(from)
	if err != nil {
		return err
	}
	intact := func(set *catalogue.Set) bool { return s.Verify(set) == nil }
	lacking := slices.DeleteFunc(slices.Clone(sets), intact)
	if len(lacking) == 0 {
		return nil
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	failure := &unavailable{archive: s.catalogue.Archive.Path, offline: from.Offline}
	for _, set := range lacking {
		// Another process may have fetched it while this one waited.
		problem := s.Verify(set)
		if problem == nil {
			continue
		}
		if !errors.Is(problem, ErrNotCached) {
			s.say("%s must be fetched again: %v", set.ID(), problem)
		}
		if causes, ok := s.fetchFiles(ctx, set, fileBases); !ok {
			failure.sets = append(failure.sets, set)
			failure.causes = append(failure.causes, causes...)
		}
	}
	if len(failure.sets) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	causes, ok := s.fetchArchive(ctx, failure.sets, archives)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case ok:
		return s.admitFromArchive(ctx, failure.sets)
	}
	failure.causes = append(failure.causes, causes...)
	return failure
}

// fetchFiles tries each mirror in turn, and asks it only for the files that are still missing.
func (s *Store) fetchFiles(ctx context.Context, set *catalogue.Set, bases []*url.URL) (causes []error, ok bool) {
	if !set.HasChecksums() {
		return nil, false
	}
	return s.fromAny(ctx, bases, set.ID(), func(base, folder *url.URL) error {
		s.say("fetching %s (%s) from %s", set.ID(), DescribeSize(set.Size()), base.Redacted())
		return s.copyFiles(ctx, set, folder)
	})
}

// copyFiles gathers the files that the cache lacks of a set with checksums, and admits them once
// all have passed.
func (s *Store) copyFiles(ctx context.Context, set *catalogue.Set, folder *url.URL) error {
	total, exact := set.Size()
	if !exact {
		total = UnknownSize
	}
	report, end := s.Progress(set.ID(), total)
	defer end()
	var gathered []catalogue.File
	var done int64
	for _, file := range set.Files {
		before := done
		if check(s.Path(set), file) != nil {
			address := folder.JoinPath(file.Path)
			advance := func(length int64) { done = before + length; report(done) }
			if err := s.client.Get(ctx, address, file, s.partial(path.Join(set.ID(), file.Path)), advance); err != nil {
				return fmt.Errorf("%s: %w", address.Redacted(), err)
			}
			gathered = append(gathered, file)
		}
		done = max(done, before+file.Size)
	}
	// The catalogue describes the set from now on, even if it first came out of the archive.
	if err := os.Remove(filepath.Join(s.Path(set), receiptName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.admit(set, s.partial(set.ID()), gathered)
}

// fetchArchive puts the archive in the cache, where it stays for other sets and for mirroring.
func (s *Store) fetchArchive(ctx context.Context, sets []*catalogue.Set, bases []*url.URL) ([]error, bool) {
	err := s.VerifyArchive()
	if err == nil {
		return nil, true
	}
	archive := s.catalogue.Archive
	causes, ok := s.fromAny(ctx, bases, archive.Path, func(_, address *url.URL) error {
		s.say("fetching Parboil's whole archive (%s) for %s from %s",
			DescribeSize(archive.Size, true), nameSets(sets), address.Redacted())
		return s.copyArchive(ctx, address)
	})
	if !errors.Is(err, ErrNotCached) {
		causes = append([]error{err}, causes...)
	}
	return causes, ok
}

func (s *Store) copyArchive(ctx context.Context, address *url.URL) error {
	archive := s.catalogue.Archive.File
	report, end := s.Progress(archive.Path, archive.Size)
	defer end()
	if err := s.client.Get(ctx, address, archive, s.partial(archive.Path), report); err != nil {
		return fmt.Errorf("%s: %w", address.Redacted(), err)
	}
	return os.Rename(s.partial(archive.Path), s.archivePath())
}
