// Package layout finds the files of a dataset in Parboil's layout.
package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"clsuite/datasets"
)

const descriptionName = "DESCRIPTION"

// OpenFolder reads the layout of the dataset at path, which may also be its input folder.
func OpenFolder(path string) (*datasets.Folder, error) {
	root, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Base(root), "input") {
		root = filepath.Dir(root)
	}
	folder := &datasets.Folder{Path: root}
	inputDir := subfolder(root, "input")
	files, err := filesIn(inputDir)
	if err != nil {
		return nil, fmt.Errorf("%s is not a dataset folder, which holds input/: %w", path, err)
	}
	var data []string
	for _, file := range files {
		// Notepad adds ".txt" to a name that has no ending.
		if name := strings.TrimSuffix(strings.ToLower(filepath.Base(file)), ".txt"); !strings.EqualFold(name, descriptionName) {
			data = append(data, file)
		} else if err := readDescription(folder, file); err != nil {
			return nil, err
		}
	}
	if len(folder.Inputs) == 0 {
		if folder.Inputs, err = soleInput(inputDir, data); err != nil {
			return nil, err
		}
	}
	return folder, findOutput(folder)
}

// soleInput picks the input of a folder whose DESCRIPTION names none.
// NAME.data does not count beside NAME: it is the second half of that file.
func soleInput(dir string, files []string) ([]string, error) {
	if len(files) == 1 || len(files) == 2 && files[1] == files[0]+".data" {
		return files[:1], nil
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no input file", dir)
	}
	return nil, fmt.Errorf("%s holds %d files: name the inputs on an \"Inputs:\" line of %s", dir, len(files), descriptionName)
}

func readDescription(f *datasets.Folder, path string) error {
	text, err := datasets.OpenText(path)
	if err != nil {
		return err
	}
	defer text.Close()
	for text.Scan() {
		keyword, rest, found := strings.Cut(text.Line(), ":")
		if !found {
			continue
		}
		words := strings.Fields(rest)
		switch strings.ToLower(strings.TrimSpace(keyword)) {
		case "inputs":
			f.Inputs = nil
			for _, name := range words {
				if !filepath.IsLocal(name) {
					return text.Errorf("the input %q lies outside the folder", name)
				}
				f.Inputs = append(f.Inputs, filepath.Join(filepath.Dir(path), name))
			}
		case "parameters":
			if len(words) > 0 && words[0] == "--" {
				words = words[1:]
			}
			f.Parameters = words
		}
	}
	return text.Err()
}

func findOutput(f *datasets.Folder) error {
	dir := subfolder(f.Path, "output")
	files, err := filesIn(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case len(files) > 1:
		return fmt.Errorf("%s holds %d files: keep only the reference output there", dir, len(files))
	case len(files) == 1:
		f.Output = files[0]
	}
	return nil
}

// subfolder finds a folder in whichever letter case it has, as Windows and macOS would.
func subfolder(root, name string) string {
	entries, _ := os.ReadDir(root)
	found := name
	// The names are sorted, so the one in lower case comes last and wins.
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			found = entry.Name()
		}
	}
	return filepath.Join(root, found)
}

// filesIn lists a folder's files, leaving out those that file managers and editors drop there.
func filesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		litter := strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || name == "thumbs.db" || name == "desktop.ini"
		if !entry.IsDir() && !litter {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, err
}
