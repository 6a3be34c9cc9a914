package store

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"clsuite/harness/internal/parboil/download"
)

// Sources says where sets may come from.
type Sources struct {
	// Mirrors, if there are any, replace the catalogue's addresses.
	Mirrors []string
	// Offline leaves only file addresses.
	Offline bool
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

// unlessStalled lets each mirror cost its timeout only once. address is that of item on the mirror.
func (s *Store) unlessStalled(address *url.URL, item string, fetch func() error) error {
	mirror := address.Host + strings.TrimSuffix(path.Join("/", address.Path), item)
	if s.stalled[mirror] {
		return fmt.Errorf("%s: not tried, since this mirror has stalled", address.Redacted())
	}
	err := fetch()
	s.stalled[mirror] = errors.Is(err, download.ErrStalled)
	return err
}
