// Package scaffold writes a new benchmark's first files.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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

// Write creates a benchmark in dir, and returns its files' paths. It leaves none of them behind if
// any exists already or cannot be written.
func Write(dir, name string, withDriver bool) (paths []string, err error) {
	files := []string{"benchmark.toml", "kernel.cl"}
	if withDriver {
		files = append(files, "driver.go", "reference.go")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	values := map[string]any{"Name": name, "Package": packageName(name), "Driver": withDriver}
	for _, file := range files {
		path := filepath.Join(dir, file)
		if err := create(path, values); err != nil {
			for _, written := range paths {
				err = errors.Join(err, os.Remove(written))
			}
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func create(path string, values any) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, so nothing was written", path)
	}
	if err != nil {
		return err
	}
	text := template.Must(template.ParseFS(templates, "templates/"+filepath.Base(path)+".tmpl"))
	if err := errors.Join(text.Execute(file, values), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
