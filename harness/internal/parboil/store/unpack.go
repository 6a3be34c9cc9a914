package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/fileio/tarfile"
	"clsuite/harness/internal/parboil/catalogue"
)

// unpackedDir, under partialDir, receives an archive's sets.
const unpackedDir = "unpacked"

// admitFromArchive takes sets out of the cached archive, which the caller has verified.
func (s *Store) admitFromArchive(ctx context.Context, sets []*catalogue.Set) error {
	defer os.RemoveAll(s.partial(unpackedDir))
	s.say("unpacking %s", s.archivePath())
	found, err := s.unpack(ctx, s.archivePath(), func(set *catalogue.Set) bool { return slices.Contains(sets, set) })
	if err != nil {
		return err
	}
	var absent []*catalogue.Set
	for _, set := range sets {
		if len(found[set]) == 0 {
			absent = append(absent, set)
		} else if err := s.admitWithReceipt(set, found[set]); err != nil {
			return err
		}
	}
	if len(absent) > 0 {
		return fmt.Errorf("%s does not hold %s", s.archivePath(), nameSets(absent))
	}
	return nil
}

// admitWithReceipt moves the receipt last, so that it is there only for a whole set.
func (s *Store) admitWithReceipt(set *catalogue.Set, files []catalogue.File) error {
	unpacked := s.partial(path.Join(unpackedDir, set.ID()))
	receipt, err := json.MarshalIndent(files, "", " ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(unpacked, receiptName), receipt, 0o666); err != nil {
		return err
	}
	return s.admit(set, unpacked, append(files, catalogue.File{Path: receiptName}))
}

// unpack writes the wanted sets of a gzipped tar file to unpackedDir. The result has a key for every
// set that the archive holds, with the files that were written.
func (s *Store) unpack(ctx context.Context, archive string, wanted func(*catalogue.Set) bool) (map[*catalogue.Set][]catalogue.File, error) {
	if err := os.RemoveAll(s.partial(unpackedDir)); err != nil {
		return nil, err
	}
	file, err := os.Open(archive)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	found := map[*catalogue.Set][]catalogue.File{}
	err = tarfile.Walk(ctx, file, func(name string, contents io.Reader) error {
		set, inside := s.locate(name)
		if set == nil {
			return nil
		}
		if !wanted(set) {
			found[set] = nil
			return nil
		}
		written, err := writeNew(s.partial(path.Join(unpackedDir, set.ID(), inside)), contents)
		written.Path = inside
		found[set] = append(found[set], written)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot unpack %s: %w", archive, err)
	}
	return found, nil
}

// locate splits …/<benchmark>/<set>/{input,output}/… into the set and the path inside it.
func (s *Store) locate(name string) (*catalogue.Set, string) {
	parts := strings.Split(name, "/")
	for i := 2; i < len(parts)-1; i++ {
		if parts[i] != "input" && parts[i] != "output" {
			continue
		}
		if set := s.catalogue.Find(parts[i-2], parts[i-1]); set != nil {
			return set, path.Join(parts[i:]...)
		}
	}
	return nil, ""
}

// writeNew refuses to replace a file, which would let an archive hold two versions of it.
func writeNew(target string, contents io.Reader) (catalogue.File, error) {
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return catalogue.File{}, err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return catalogue.File{}, err
	}
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, hash), contents)
	return catalogue.File{Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, cmp.Or(err, file.Close())
}
