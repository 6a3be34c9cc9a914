package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/internal/format/clsource"
)

// These are a manifest's limits too.
const maxIncludes, maxHeaderBytes = 10_000, 4 << 20

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.+-]`)

// A sourceFile is a unit's source, or a header that it leads to.
type sourceFile struct {
	// name is the file's in the folder, and path where the program had it, or "" for a unit's source.
	name, path, text string
	unit             *spool.Unit
	directives       []clsource.Line
	// included holds the paths that each #include may lead to, by its index among the directives.
	included map[int][]clsource.Choice[string]
	open     bool
}

func newSourceFile(name, path, text string, unit *spool.Unit) *sourceFile {
	return &sourceFile{
		name: name, path: path, text: text, unit: unit,
		directives: clsource.Directives(text), included: map[int][]clsource.Choice[string]{},
	}
}

// A headerSearch follows a program's includes in the compiler's order.
type headerSearch struct {
	*program
	definitions *clsource.Macros
	headers     map[string]*sourceFile
	includes    int
	// hasAlternatives is set if some #include may lead to several headers. Only then are marks needed.
	hasAlternatives bool
}

// addWithHeaders keeps the units' sources and the headers that they include, under their new names.
func (p *program) addWithHeaders(files []*sourceFile) error {
	s := &headerSearch{program: p, definitions: clsource.NewMacros(p.options, ""), headers: map[string]*sourceFile{}}
	for _, file := range files {
		if err := s.follow(file); err != nil {
			return err
		}
	}
	for _, header := range s.headers {
		files = append(files, header)
	}
	for _, file := range files {
		text := s.rewritten(file)
		p.files[file.name] = []byte(text)
		if p.marks == "" {
			p.marks = clsource.OutsideMarks(text, p.options, "")
		}
	}
	return nil
}

func (s *headerSearch) follow(file *sourceFile) error {
	if file.open {
		return nil
	}
	if s.includes++; s.includes > maxIncludes {
		return fmt.Errorf("its includes are past the limit of %d files", maxIncludes)
	}
	file.open = true
	defer func() { file.open = false }()
	for i, line := range file.directives {
		s.definitions.Follow(line)
		choices, err := s.choices(file, line)
		if err != nil {
			return err
		}
		for _, choice := range choices {
			if !slices.Contains(file.included[i], choice) {
				file.included[i] = append(file.included[i], choice)
				s.hasAlternatives = s.hasAlternatives || areAlternatives(file.included[i])
			}
			// The compiler may skip the header, if only because it has a #pragma once.
			header := s.header(choice.File, file.unit)
			if err := s.definitions.InBranch(func() error { return s.follow(header) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// choices returns the headers that a line may include.
func (s *headerSearch) choices(from *sourceFile, line clsource.Line) ([]clsource.Choice[string], error) {
	directive, operands := line.Directive()
	if directive != "include" {
		return nil, nil
	}
	find := func(name string) (string, bool) { return s.find(from, name) }
	name, named := clsource.Header(operands)
	if !named {
		return clsource.Choices(s.definitions, operands, find)
	}
	if path, found := find(name); found {
		return []clsource.Choice[string]{{File: path}}, nil
	}
	return nil, nil
}

// ReadHeaders adds the files that a program includes, as they are now, to its Files and Includes.
func ReadHeaders(program *spool.Launch) {
	// The same error comes again when a folder is written.
	_, _ = newProgram(program)
}

// find returns a header's key in the launch's Files. It reads a header from disk that is not there yet.
func (s *headerSearch) find(from *sourceFile, name string) (path string, found bool) {
	include := spool.Include{From: from.path, Name: name}
	// The headers given to clCompileProgram come before those on disk.
	for _, path := range []string{name, s.launch.Includes[include]} {
		if _, recorded := s.launch.Files[path]; recorded {
			return path, true
		}
	}
	folders := append(clsource.IncludeFolders(from.unit.Options), ".")
	if filepath.IsAbs(from.path) {
		folders = slices.Insert(folders, 0, filepath.Dir(from.path))
	}
	for _, folder := range folders {
		path, _ := filepath.EvalSymlinks(within(within(from.unit.Folder, folder), name))
		if _, recorded := s.launch.Files[path]; recorded {
			s.launch.Includes[include] = path
			return path, true
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxHeaderBytes {
			continue
		}
		if text, err := os.ReadFile(path); err == nil {
			s.launch.Files[path], s.launch.Includes[include] = string(text), path
			return path, true
		}
	}
	return "", false
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func (s *headerSearch) header(path string, unit *spool.Unit) *sourceFile {
	if s.headers[path] == nil {
		base := unsafeInName.ReplaceAllString(filepath.Base(path), "_")
		name := s.taken.Take(strings.TrimSuffix(base, filepath.Ext(base)), "-", filepath.Ext(base))
		s.headers[path] = newSourceFile(name, path, s.launch.Files[path], unit)
	}
	return s.headers[path]
}

// rewritten returns a file's text, in which each #include names the folder's copy. Where a macro may
// name several headers, the compiler picks one by an #if.
func (s *headerSearch) rewritten(file *sourceFile) string {
	var text strings.Builder
	copied := 0
	replace := func(start, end int, with string) {
		text.WriteString(file.text[copied:start] + with)
		copied = end
	}
	for i, line := range file.directives {
		choices, start, end := file.included[i], line.Tokens[0].Start, line.Tokens[len(line.Tokens)-1].End
		switch mark := s.definitions.Mark(line); {
		case mark != "" && s.hasAlternatives:
			replace(line.End, line.End, "\n"+strings.TrimSuffix(mark, "\n"))
		case len(choices) == 0:
		case !areAlternatives(choices):
			replace(line.Tokens[2].Start, end, fmt.Sprintf("%q", s.headers[choices[0].File].name))
		default:
			chain := "#if 0\n"
			for _, choice := range choices {
				chain += fmt.Sprintf("#elif %s\n#include %q\n", choice.Condition, s.headers[choice.File].name)
			}
			replace(start, end, chain+"#else\n#error this header was not captured\n#endif")
		}
	}
	return text.String() + file.text[copied:]
}

func areAlternatives(choices []clsource.Choice[string]) bool {
	return slices.ContainsFunc(choices, func(c clsource.Choice[string]) bool { return c.File != choices[0].File })
}
