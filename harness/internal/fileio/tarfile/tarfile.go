// Package tarfile reads gzipped tar archives from anywhere, within limits.
package tarfile

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

const (
	// MaxUnpackedBytes bounds the sum of an archive's files.
	MaxUnpackedBytes = 4 << 30
	maxEntries       = 100_000
	// maxPadding bounds the zeros that may follow the last entry. tar writes 10 KiB by default.
	maxPadding = 16 << 20
)

// Walk visits the regular files of a gzipped tar file, under cleaned names. It stops at the
// first entry that is not safe to unpack.
func Walk(ctx context.Context, packed io.Reader, visit func(name string, contents io.Reader) error) error {
	stream, err := gzip.NewReader(packed)
	if err != nil {
		return fmt.Errorf("not a gzipped tar archive: %w", err)
	}
	entries := tar.NewReader(stream)
	room := int64(MaxUnpackedBytes)
	for range maxEntries + 1 {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			// gzip's own checksum follows the padding.
			_, err = io.Copy(io.Discard, io.LimitReader(stream, maxPadding))
			return explainDamage(err)
		}
		if err := cmp.Or(ctx.Err(), explainDamage(err)); err != nil {
			return err
		}
		if err := refuseUnsafe(header, room); err != nil {
			return err
		}
		room -= max(header.Size, 0)
		if header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse {
			if err := visit(path.Clean(header.Name), entries); err != nil {
				return explainDamage(err)
			}
		}
	}
	return fmt.Errorf("it is past the limit of %d entries", maxEntries)
}

func refuseUnsafe(header *tar.Header, room int64) error {
	switch header.Typeflag {
	case tar.TypeXGlobalHeader:
		return nil
	case tar.TypeSymlink, tar.TypeLink:
		return fmt.Errorf("%.200q is a link", header.Name)
	case tar.TypeReg, tar.TypeGNUSparse, tar.TypeDir:
	default:
		return fmt.Errorf("%.200q is neither a file nor a folder", header.Name)
	}
	if !filepath.IsLocal(header.Name) || strings.Contains(header.Name, `\`) {
		return fmt.Errorf("the path %.200q leaves the folder", header.Name)
	}
	if header.Size > room {
		return fmt.Errorf("%.200q takes it past the limit of %s unpacked", header.Name, humanize.IBytes(MaxUnpackedBytes))
	}
	return nil
}

func explainDamage(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the archive is cut short")
	case errors.Is(err, tar.ErrHeader), errors.Is(err, gzip.ErrChecksum):
		return fmt.Errorf("the archive is damaged: %w", err)
	case errors.Is(err, gzip.ErrHeader):
		return errors.New("the archive is followed by other data")
	}
	return err
}
