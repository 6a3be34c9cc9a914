// Package scaffold writes a new benchmark's first files.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

//go:embed templates
var templates embed.FS

var (
	notInName    = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	notInPackage = regexp.MustCompile(`[^a-z0-9]+`)
)

// Name makes a benchmark's name of its folder's.
func Name(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(filepath.Base(absolute), "-"), "-"), "benchmark"), err
}

func packageName(name string) string {
	name = notInPackage.ReplaceAllString(strings.ToLower(name), "")
	if !token.IsIdentifier(name) || name == "main" {
		return "benchmark" + name
	}
	return name
}

// Example returns the files of a small benchmark that passes as it stands.
func Example(name string, withDriver bool) (map[string][]byte, error) {
	names := []string{"benchmark.toml", "kernel.cl"}
	if withDriver {
		names = append(names, "driver.go", "reference.go")
	}
	values := map[string]any{"Name": name, "Package": packageName(name), "Driver": withDriver}
	files := map[string][]byte{}
	for _, file := range names {
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(templates, "templates/"+file+".tmpl")).Execute(&text, values); err != nil {
			return nil, err
		}
		files[file] = text.Bytes()
	}
	return files, nil
}

// Write creates files in dir, and returns their paths. It leaves none of them behind if any exists already or
// cannot be written.
func Write(dir string, files map[string][]byte) (paths []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if err := create(path, files[name]); err != nil {
			for _, written := range paths {
				err = errors.Join(err, os.Remove(written))
				// This removes a subfolder only once it is empty.
				if folder := filepath.Dir(written); folder != dir {
					_ = os.Remove(folder)
				}
			}
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func create(path string, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, so nothing was written", path)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
