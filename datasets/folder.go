package datasets

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const descriptionName = "DESCRIPTION"

// A Folder is a dataset in Parboil's layout: input/, with an optional DESCRIPTION, and an
// optional output/.
type Folder struct {
	// Path is the folder that holds input/.
	Path string
	// Inputs are the paths of the input files, in DESCRIPTION's order. There is at least one.
	Inputs []string
	// Parameters are the words of DESCRIPTION's "Parameters:" line, without a leading "--".
	Parameters []string
	// Output is the path of the reference output, or "" where the folder has none.
	Output string
}

// OpenFolder reads the layout of the dataset at path, which may also be its input folder.
func OpenFolder(path string) (*Folder, error) {
	root, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Base(root), "input") {
		root = filepath.Dir(root)
	}
	folder := &Folder{Path: root}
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
		} else if err := folder.readDescription(file); err != nil {
			return nil, err
		}
	}
	if len(folder.Inputs) == 0 {
		if folder.Inputs, err = soleInput(inputDir, data); err != nil {
			return nil, err
		}
	}
	return folder, folder.findOutput()
}

// Counts returns the first parameters, one for each name, as whole numbers from 1 up.
func (f *Folder) Counts(names ...string) ([]int, error) {
	path := filepath.Join(f.Path, "input", descriptionName)
	if len(f.Parameters) < len(names) {
		return nil, fmt.Errorf("%s needs the line \"Parameters: -- %s\"", path, strings.Join(names, " "))
	}
	counts := make([]int, len(names))
	for i, name := range names {
		var err error
		if counts[i], err = strconv.Atoi(f.Parameters[i]); err != nil || counts[i] < 1 {
			return nil, fmt.Errorf("%s: %s is %.40q, not a whole number from 1 up", path, name, f.Parameters[i])
		}
	}
	return counts, nil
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

func (f *Folder) readDescription(path string) error {
	text, err := OpenText(path)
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

func (f *Folder) findOutput() error {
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
