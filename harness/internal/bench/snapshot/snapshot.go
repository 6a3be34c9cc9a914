// Package snapshot keeps planned cases in an archive beside their result, from which they can be run again once their
// benchmarks have changed.
//
// The archive is a gzipped tar file. It holds cases.json, and for each benchmark its manifest and each
// variant's program, with the includes written out, or its SPIR-V module. The reference is one of those.
package snapshot

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/harness/internal/fileio/tarfile"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/rawtext"
	"clsuite/internal/format/tomlfile"

	"github.com/go-json-experiment/json"
)

const (
	indexName = "cases.json"
	// maxBytes is below the limit for any archive, because this one is unpacked into memory.
	maxBytes = 256 << 20
)

// An entry is a case before a host driver has fitted it to the device.
type entry struct {
	Params       record.Values `json:"params"`
	Defines      record.Values `json:"defines"`
	Pinned       []string      `json:"pinned,omitempty"`
	SourceSHA256 string        `json:"source_sha256"`
	// ReferenceSHA256 is that of the reference's source.
	ReferenceSHA256 string `json:"reference_sha256,omitempty"`
}

func manifestName(c plan.Case) string { return path.Join(c.Benchmark, manifest.FileName) }

func programName(c plan.Case, variant string, isModule bool) string {
	if isModule {
		return path.Join(c.Benchmark, variant+".spv")
	}
	return path.Join(c.Benchmark, variant+".cl")
}

// Pack returns the archive of some cases.
func Pack(cases []plan.Case) ([]byte, error) {
	files, index := map[string]string{}, map[rawtext.Path]entry{}
	for _, c := range cases {
		keep := func(variant string, source manifest.Source) {
			// The cases of one variant may then have different headers.
			if source.IncludesMacro {
				variant += "-" + source.SHA256
			}
			if name := programName(c, variant, source.SPIRV != nil); files[name] == "" {
				files[name] = source.Text + string(source.SPIRV)
			}
		}
		if keep(c.Variant, c.Source); c.Of.Reference != "" {
			keep(c.Of.Reference, c.ReferenceSource)
		}
		files[manifestName(c)] = c.Of.Origin.Text
		index[rawtext.Path(c.ID)] = entry{c.Params, c.Defines, c.Pinned, c.SourceSHA256, c.ReferenceSource.SHA256}
	}
	listed, err := json.Marshal(index, json.Deterministic(true))
	files[indexName] = string(listed)

	var packed bytes.Buffer
	stream := gzip.NewWriter(&packed)
	archive := tar.NewWriter(stream)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		err = cmp.Or(err, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}))
		_, writeErr := io.WriteString(archive, files[name])
		err = cmp.Or(err, writeErr)
	}
	err = cmp.Or(err, archive.Close(), stream.Close())
	return packed.Bytes(), err
}

// PathFor returns the file that holds the kernels of a result, beside it: NAME.kernels.tgz for NAME.json. A
// result that is a link has them beside its target.
func PathFor(result string) string {
	if info, err := os.Lstat(result); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		result = atomicfile.Target(result)
	}
	const ending, previous = ".kernels.tgz", ".previous"
	if stem, isPrevious := strings.CutSuffix(result, ".json"+previous); isPrevious {
		return stem + ending + previous
	}
	if stem, isJSON := strings.CutSuffix(result, ".json"); isJSON {
		return stem + ending
	}
	// The results NAME and NAME.json must not share one.
	return result + "-kernels.tgz"
}

// Recognise returns an error unless the file at path is such an archive.
func Recognise(path string) error {
	packed, err := os.Open(path)
	if err != nil {
		return err
	}
	defer packed.Close()
	var index map[rawtext.Path]entry
	_ = tarfile.Walk(context.Background(), packed, func(name string, contents io.Reader) error {
		if name != indexName {
			return nil
		}
		return json.UnmarshalRead(io.LimitReader(contents, maxBytes), &index)
	})
	for _, listed := range index {
		if listed.SourceSHA256 != "" {
			return nil
		}
	}
	return errors.New("it is not the archive of a result's kernels")
}

// A Snapshot is an unpacked archive. Nothing of it is written to disk.
type Snapshot struct {
	path string
	// files is nil if there is no archive. tooLarge names the files that were passed over.
	files     map[string]string
	tooLarge  map[string]bool
	index     map[rawtext.Path]entry
	manifests map[string]*manifest.Manifest
}

// ErrNotHeld is the error for a case whose kernels the archive lacks.
var ErrNotHeld = errors.New("the baseline's kernels are not at hand")

// Open reads an archive. Where there is none, the snapshot holds no case.
func Open(ctx context.Context, path string) (*Snapshot, error) {
	s := &Snapshot{path: path, tooLarge: map[string]bool{}, manifests: map[string]*manifest.Manifest{}}
	packed, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	defer packed.Close()
	s.files = map[string]string{}
	room := maxBytes
	err = tarfile.Walk(ctx, packed, func(name string, contents io.Reader) error {
		limit := manifest.MaxTextBytes
		if name == indexName {
			limit = room
		} else if strings.HasSuffix(name, ".spv") {
			limit = manifest.MaxModuleBytes
		}
		text, err := io.ReadAll(io.LimitReader(contents, int64(limit)+1))
		if room -= len(text); room < 0 {
			return fmt.Errorf("it is past the limit of %d MiB unpacked", maxBytes>>20)
		}
		if s.tooLarge[name] = len(text) > limit; s.tooLarge[name] {
			text = nil
		}
		s.files[name] = string(text)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(s.files[indexName]), &s.index); err != nil {
		return nil, fmt.Errorf("%s: %w", indexName, err)
	}
	return s, nil
}

// Restore returns today's case with the manifest, the program and the defines that the stored case had.
// The host driver, the script and the data files are today's, since no archive holds them.
func (s *Snapshot) Restore(today plan.Case, stored *record.Case) (plan.Case, error) {
	was, listed := s.index[rawtext.Path(today.ID)]
	switch {
	case s.files == nil:
		return plan.Case{}, fmt.Errorf("%w: %s is missing", ErrNotHeld, s.path)
	case !listed || was.SourceSHA256 != stored.SourceSHA256:
		return plan.Case{}, s.errLacks()
	}
	source, err := s.source(today, today.Variant, was.SourceSHA256)
	if err != nil {
		return plan.Case{}, err
	}
	m, err := s.manifest(today)
	if err = cmp.Or(err, manifest.CheckValues(was.Params), manifest.CheckValues(was.Defines)); err != nil {
		return plan.Case{}, fmt.Errorf("the baseline's manifest cannot be used: %w", err)
	}
	if m.IsDeclarative() != today.Of.IsDeclarative() {
		return plan.Case{}, errors.New("the host driver has changed")
	}
	if !m.IsDeclarative() && m.Revision != today.Of.Revision {
		return plan.Case{}, fmt.Errorf("its kernels are written for revision %d of the host driver, and today's is %d",
			m.Revision, today.Of.Revision)
	}
	if m.Script != nil && today.Of.ScriptOnDisk == nil {
		return plan.Case{}, errors.New("it needs a script, and today's manifest has none")
	}
	// The parameters reach today's script, so the archive may not choose them either.
	if m.Script != nil && was.Params.String() != today.Params.String() {
		return plan.Case{}, errors.New("its script had other parameters")
	}
	c := today
	c.Of = &manifest.Benchmark{Manifest: m, Dir: today.Of.Dir, ScriptOnDisk: today.Of.ScriptOnDisk}
	if c.Source = source; m.Reference != "" {
		if c.ReferenceSource, err = s.source(today, m.Reference, was.ReferenceSHA256); err != nil {
			return plan.Case{}, err
		}
	}
	c.Params, c.Defines, c.Pinned, c.SourceSHA256 = was.Params, was.Defines, was.Pinned, was.SourceSHA256
	c.Warnings, c.WarningCodes = nil, nil
	return c, nil
}

func (s *Snapshot) errLacks() error {
	return fmt.Errorf("%w: %s does not hold them", ErrNotHeld, s.path)
}

// file returns one of the archive's files.
func (s *Snapshot) file(name string) (string, error) {
	text, kept := s.files[name]
	switch {
	case !kept:
		return "", s.errLacks()
	case s.tooLarge[name]:
		return "", fmt.Errorf("%w: %s in %s is past the limit for its size", ErrNotHeld, name, s.path)
	}
	return text, nil
}

// source returns the program that one of a benchmark's variants had.
func (s *Snapshot) source(of plan.Case, variant, sha256 string) (manifest.Source, error) {
	source := manifest.Source{SHA256: sha256}
	if module := s.files[programName(of, variant, true)]; module != "" {
		source.SPIRV = []byte(module)
		return source, manifest.CheckModule(source.SPIRV)
	}
	if _, kept := s.files[programName(of, variant+"-"+sha256, false)]; kept {
		variant += "-" + sha256
	}
	text, err := s.file(programName(of, variant, false))
	if err == nil {
		source.Text, err = withoutFilesOnDisk(text)
	}
	return source, err
}

// withoutFilesOnDisk deals with the includes that were left to the compiler, which would read today's files.
// An #include of a macro follows the headers that were written out for it, and is reached only if none of them
// is the one. So it becomes an error of the build.
func withoutFilesOnDisk(program string) (string, error) {
	var text strings.Builder
	copied := 0
	for _, line := range clsource.Directives(program) {
		directive, operands := line.Directive()
		if directive != "include" {
			continue
		}
		if _, named := clsource.Header(operands); named {
			return "", errors.New("its kernel includes a file that the baseline does not hold")
		}
		text.WriteString(program[copied:line.Tokens[0].Start] + "#error the baseline does not hold this header")
		copied = line.End
	}
	return text.String() + program[copied:], nil
}

// manifest parses a benchmark's once. It takes the place of today's, beside which the data files lie.
func (s *Snapshot) manifest(today plan.Case) (m *manifest.Manifest, err error) {
	name := manifestName(today)
	if s.manifests[name] == nil {
		var text string
		if text, err = s.file(name); err == nil {
			s.manifests[name], err = manifest.Parse(tomlfile.File{Name: today.Of.Origin.Name, Text: text})
		}
	}
	return s.manifests[name], err
}
