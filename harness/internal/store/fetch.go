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
	"strings"

	"clsuite/harness/internal/catalogue"
	"clsuite/harness/internal/download"

	"github.com/dustin/go-humanize"
)

// Sources says where sets may come from.
type Sources struct {
	// Mirrors, if there are any, replace the catalogue's addresses.
	Mirrors []string
	// Offline leaves only file addresses.
	Offline bool
}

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

// addresses returns the folders that serve single files, and the addresses of the archive.
func (s *Store) addresses(from Sources) (fileBases, archives []*url.URL, err error) {
	archive := s.catalogue.Archive
	forFiles, forArchive := s.catalogue.Addresses, archive.Addresses
	if len(from.Mirrors) > 0 {
		forFiles, forArchive = from.Mirrors, from.Mirrors
	}
	if fileBases, err = from.usable(forFiles); err != nil {
		return nil, nil, err
	}
	if archives, err = from.usable(forArchive); err != nil {
		return nil, nil, err
	}
	// A mirror may also be given as the address of the archive itself.
	isArchive := func(address *url.URL) bool { return path.Base(address.Path) == archive.Path }
	for i, address := range archives {
		if !isArchive(address) {
			archives[i] = address.JoinPath(archive.Path)
		}
	}
	return slices.DeleteFunc(fileBases, isArchive), archives, nil
}

func (from Sources) usable(texts []string) ([]*url.URL, error) {
	var addresses []*url.URL
	for _, text := range texts {
		address, err := download.ParseAddress(text)
		if err != nil {
			return nil, fmt.Errorf("bad mirror: %w", err)
		}
		if !from.Offline || address.Scheme == "file" {
			addresses = append(addresses, address)
		}
	}
	return addresses, nil
}

// fetchFiles tries each base in turn. The next one supplies what the last one did not.
func (s *Store) fetchFiles(ctx context.Context, set *catalogue.Set, bases []*url.URL) (causes []error, ok bool) {
	if !set.HasChecksums() {
		return nil, false
	}
	for _, base := range bases {
		if ctx.Err() != nil {
			break
		}
		s.say("fetching %s (%s) from %s", set.ID(), DescribeSize(set.Size()), base.Redacted())
		err := s.copyFiles(ctx, set, base.JoinPath(set.ID()))
		if err == nil {
			return nil, true
		}
		causes = append(causes, err)
	}
	return causes, false
}

// copyFiles gathers the files that the cache lacks of a set with checksums, and admits them once
// all have passed.
func (s *Store) copyFiles(ctx context.Context, set *catalogue.Set, folder *url.URL) error {
	total, exact := set.Size()
	if !exact {
		total = unknownTotal
	}
	bar := s.newBar(set.ID(), total)
	defer bar.clear()
	var gathered []catalogue.File
	var done int64
	for _, file := range set.Files {
		before := done
		if check(file, s.Path(set)) != nil {
			address := folder.JoinPath(file.Path)
			advance := func(length int64) { done = before + length; bar.set(done) }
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
func (s *Store) fetchArchive(ctx context.Context, sets []*catalogue.Set, addresses []*url.URL) (causes []error, ok bool) {
	err := s.VerifyArchive()
	if err == nil {
		return nil, true
	}
	if !errors.Is(err, ErrNotCached) {
		causes = append(causes, err)
	}
	size := DescribeSize(s.catalogue.Archive.Size, true)
	for _, address := range addresses {
		if ctx.Err() != nil {
			break
		}
		s.say("fetching Parboil's whole archive (%s) for %s from %s", size, nameSets(sets), address.Redacted())
		err := s.copyArchive(ctx, address)
		if err == nil {
			return nil, true
		}
		causes = append(causes, err)
	}
	return causes, false
}

func (s *Store) copyArchive(ctx context.Context, address *url.URL) error {
	archive := s.catalogue.Archive.File
	bar := s.newBar(archive.Path, archive.Size)
	defer bar.clear()
	if err := s.client.Get(ctx, address, archive, s.partial(archive.Path), bar.set); err != nil {
		return fmt.Errorf("%s: %w", address.Redacted(), err)
	}
	return os.Rename(s.partial(archive.Path), s.archivePath())
}

// DescribeSize words a size that may be only a lower bound.
func DescribeSize(bytes int64, exact bool) string {
	switch {
	case exact:
		return humanize.Bytes(uint64(bytes))
	case bytes > 0:
		return "over " + humanize.Bytes(uint64(bytes))
	}
	return "size unknown"
}

func nameSets(sets []*catalogue.Set) string { return strings.Join(catalogue.IDs(sets), ", ") }

// unavailable is the error for sets that no address could supply.
type unavailable struct {
	sets    []*catalogue.Set
	causes  []error
	archive string
	offline bool
}

func (u *unavailable) Error() string {
	lines := []string{"cannot fetch " + nameSets(u.sets) + ":"}
	if u.offline {
		lines = append(lines, "  not in the cache, and --offline forbids connecting")
	}
	for _, cause := range u.causes {
		lines = append(lines, "  "+cause.Error())
	}
	if unlisted := slices.DeleteFunc(slices.Clone(u.sets), (*catalogue.Set).HasChecksums); len(unlisted) > 0 && !u.offline {
		lines = append(lines, "Only the archive's checksum vouches for "+nameSets(unlisted)+". To run an unpacked set, give its folder to --dataset.")
	}
	lines = append(lines, "Name another address with --mirror, or bring Parboil's archive here and run:",
		"  suite datasets import "+u.archive)
	return strings.Join(lines, "\n")
}
