package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
)

// A Source is a variant's whole program. Its includes are written out, so that a runtime's cache
// of binaries, which is keyed on the text, sees an edit to any file.
type Source struct {
	// Text has #line directives, which point the compiler's log at the original files.
	Text string
	// SPIRV is a module, in place of Text.
	SPIRV []byte
	// SHA256 covers the code and a manifest's launches: not where the code lies, its line endings or
	// the width of its blanks.
	SHA256 string
	// Builtin is set if none of the code comes from the user's files.
	Builtin bool
	// IncludesMacro is set if an #include names a macro. The program then depends on a case's defines.
	IncludesMacro bool

	// files are the names of those that it was made from.
	files []string
}

// SameCode reports whether two programs differ only in their comments, their layout and their files' names.
func (s Source) SameCode(other Source) bool {
	code := func(text string) (words []string) {
		for line := range clsource.Lines(text) {
			if directive, _ := line.Directive(); directive != "line" {
				for _, token := range line.Tokens {
					words = append(words, token.Text)
				}
			}
		}
		return words
	}
	return slices.Equal(s.SPIRV, other.SPIRV) && (s.Text == other.Text || slices.Equal(code(s.Text), code(other.Text)))
}

// Source gathers the program of a variant.
func (b *Benchmark) Source(variant string) (Source, error) { return b.SourceFor(variant, nil, nil) }

// SourceFor is Source for one case, whose parameters and defines may name further headers.
func (b *Benchmark) SourceFor(variant string, params, defines record.Values) (Source, error) {
	v := b.Variants[variant]
	e := expander{Benchmark: b, sum: sha256.New()}
	options := Expand(v.BuildOptions, params) + " " + b.library.buildOptions
	e.macros = clsource.NewMacros(options, v.possibleDefines(params, defines))
	for _, folder := range clsource.IncludeFolders(v.BuildOptions) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(b.Dir, folder)
		}
		e.headerFolders = append(e.headerFolders, folder)
	}
	e.headerFolders = append(e.headerFolders, b.library.headerFolders...)
	for _, name := range v.Sources {
		file, found := b.resolve(name, b.manifest)
		// A listed file that the user's folder lacks is a mistake, not a wish for the built-in one.
		if !found || b.Dir != "" && file.disk == "" && path.Dir(name) == "." {
			return Source{}, b.Origin.Errorf(key{"variants", variant, "sources"}, "there is no file %s", name)
		}
		if err := e.expand(file); err != nil {
			return Source{}, err
		}
	}
	module, err := b.module(v.SPIRV)
	if err != nil {
		return Source{}, b.Origin.Errorf(key{"variants", variant, "spirv"}, "%w", err)
	}
	e.sum.Write(module)
	source := Source{Text: e.program(), SPIRV: module, IncludesMacro: e.includesMacro}
	source.Builtin = b.Dir == "" && !slices.ContainsFunc(e.read, func(file location) bool { return file.disk != "" })
	for _, file := range e.read {
		source.files = append(source.files, file.name)
	}
	b.describe(e.sum, variant)
	source.SHA256 = hex.EncodeToString(e.sum.Sum(nil))
	return source, nil
}

// possibleDefines returns a #define for each value that the variant may be built with, also while it is tuned.
func (v Variant) possibleDefines(params, defines record.Values) string {
	var lines strings.Builder
	add := func(values record.Values) { lines.WriteString(DefineLines(ExpandDefines(values, params))) }
	add(v.Defines)
	for _, name := range slices.Sorted(maps.Keys(v.Tune.Values)) {
		for _, value := range v.Tune.Values[name] {
			add(record.Values{name: value})
		}
	}
	add(defines)
	return lines.String()
}

// DefineLines writes defines as source.
func DefineLines(defines record.Values) string {
	var text strings.Builder
	for _, name := range defines.Names() {
		value := record.FormatValue(defines[name])
		switch defines[name] {
		case false:
			value = "0"
		case true:
			value = "1"
		}
		fmt.Fprintf(&text, "#define %s %s\n", name, value)
	}
	return text.String()
}

// describe writes what the manifest adds to a variant's code. A key that is left at its default adds
// nothing, so that stored hashes still match.
func (m *Manifest) describe(w io.Writer, variant string) {
	if kind := m.Kind(variant); kind != variant {
		fmt.Fprintln(w, "kind", kind)
	}
	if options := m.Variants[variant].BuildOptions; options != "" {
		fmt.Fprintln(w, "options", strings.Fields(options))
	}
	for _, l := range m.LaunchesOf(variant) {
		if l.IsLoop() {
			body := flatten(l.Do, func(inner Launch) bool { return inner.In(variant, m.Kind(variant)) })
			fmt.Fprintln(w, "loop", len(body), l.Repeat, l.Index, l.Until, l.Swap, l.Clear)
			continue
		}
		if fmt.Fprintln(w, l.Kernel, l.Global, l.Local, l.Args); l.Offset != nil {
			fmt.Fprintln(w, "offset", l.Offset)
		}
	}
}

// resolve finds a file that another names: beside that one, then in the benchmark's folder, then in the user's
// folders, then among the built-in files.
func (b *Benchmark) resolve(name string, from location) (location, bool) {
	l := b.library
	name = strings.ReplaceAll(name, `\`, "/")
	beside := path.Join(path.Dir(from.name), name)
	var candidates []location
	if filepath.IsAbs(name) {
		candidates = append(candidates, location{name, name})
	} else if from.disk != "" {
		candidates = append(candidates, location{beside, filepath.Join(filepath.Dir(from.disk), name)})
	}
	if b.Dir != "" && !filepath.IsAbs(name) {
		// The kernels of a built-in benchmark may name their own files as NAME/FILE, and a copy's folder has any name.
		candidates = append(candidates, location{name, filepath.Join(b.Dir, strings.TrimPrefix(name, b.Name+"/"))})
	}
	for _, root := range l.roots {
		candidates = append(candidates, location{beside, filepath.Join(root, beside)}, location{name, filepath.Join(root, name)})
	}
	for _, file := range append(candidates, location{name: beside}, location{name: name}) {
		info, err := os.Stat(file.disk)
		if file.disk == "" {
			info, err = fs.Stat(l.builtin, file.name)
		}
		if err == nil && info.Mode().IsRegular() {
			return file, true
		}
	}
	return location{}, false
}

// SearchLike makes sources take in the headers that a compiler would find with these build options,
// so that their hashes cover those too.
func (l *Library) SearchLike(buildOptions string) {
	// PoCL and others search the working folder unasked.
	l.buildOptions, l.headerFolders = buildOptions, append(clsource.IncludeFolders(buildOptions), ".")
}

// Program returns a file on disk with its includes written out.
func (l *Library) Program(file string) (string, error) {
	b := &Benchmark{Manifest: new(Manifest), Dir: filepath.Dir(file), library: l}
	e := expander{Benchmark: b, sum: sha256.New(), macros: clsource.NewMacros("", "")}
	err := e.expand(location{name: filepath.Base(file), disk: file})
	return e.program(), err
}

// OwnCopy returns the files of a folder that stands in for a built-in benchmark: its manifest, its host driver, its
// kernels, and the shared files that those include.
func (b *Benchmark) OwnCopy() (map[string][]byte, error) {
	names, err := fs.Glob(b.library.builtin, b.Name+"/*")
	if err != nil {
		return nil, err
	}
	for _, variant := range b.VariantNames() {
		source, err := b.Source(variant)
		if err != nil {
			return nil, err
		}
		names = append(names, source.files...)
	}
	files := map[string][]byte{}
	for _, name := range names {
		// The tests and their data need the checkout.
		if strings.HasSuffix(name, "_test.go") || !slices.Contains([]string{".toml", ".go", ".cl"}, path.Ext(name)) {
			continue
		}
		if files[strings.TrimPrefix(name, b.Name+"/")], err = fs.ReadFile(b.library.builtin, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}
