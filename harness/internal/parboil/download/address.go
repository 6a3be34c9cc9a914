package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// ParseAddress accepts an http, https or file URL.
func ParseAddress(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil {
		// url's own message repeats the text, with any password in it.
		return nil, fmt.Errorf("not a URL: %w", errors.Unwrap(err))
	}
	switch address.Scheme {
	case "http", "https":
		if address.Hostname() != "" {
			return address, nil
		}
	case "file":
		if (address.Host == "" || address.Host == "localhost") && strings.HasPrefix(address.Path, "/") {
			address.Host = ""
			return address, nil
		}
	}
	return nil, fmt.Errorf("%q is none of http://HOST/…, https://HOST/… and file:///ABSOLUTE/PATH", address.Redacted())
}

// FileAddress returns the file URL of an absolute path.
func FileAddress(path string) *url.URL {
	// A Windows path starts with its drive, which a URL puts after a slash.
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
}

func localPath(address *url.URL) string {
	if withoutSlash := strings.TrimPrefix(address.Path, "/"); filepath.IsAbs(withoutSlash) {
		return withoutSlash
	}
	return address.Path
}

// openFile is kept apart from HTTP, so that no server can redirect to a local file.
func openFile(_ context.Context, from *url.URL, offset int64) (*source, error) {
	path := localPath(from)
	info, err := os.Stat(path)
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, withPath.Err
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &source{ReadCloser: file, start: offset, total: info.Size()}, nil
}
