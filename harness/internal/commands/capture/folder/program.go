package folder

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/internal/format/clsource"
)

// A program is a launch's code as files that lie side by side, and so need no -I.
type program struct {
	sources []string
	module  string
	options string
	files   map[string][]byte
	// marks are the lines that a worker will put before the sources. See clsource.OutsideMarks.
	marks string

	launch *spool.Launch
	taken  manifesttext.Names
}

func newProgram(launch *spool.Launch) (*program, error) {
	p := &program{files: map[string][]byte{}, launch: launch, taken: manifesttext.Names{manifest.FileName: true}}
	var options []string
	var sources []*sourceFile
	for _, unit := range launch.Units {
		own := clsource.WithoutIncludeFolders(unit.Options)
		if !slices.Contains(options, own) {
			options = append(options, own)
		}
		if unit.SPIRV != nil && len(launch.Units) > 1 {
			return nil, errors.New("its SPIR-V is linked with another program, which a manifest cannot say")
		}
		if unit.SPIRV != nil {
			p.module = "kernel.spv"
			p.files[p.module] = unit.SPIRV
			continue
		}
		name := p.taken.Take("kernel", "-", ".cl")
		p.sources = append(p.sources, name)
		sources = append(sources, newSourceFile(name, "", unit.Source, unit))
	}
	p.options = strings.TrimSpace(strings.Join(options, " "))
	return p, p.addWithHeaders(sources)
}

func (p *program) write(dir string) error {
	for name, contents := range p.files {
		if err := os.WriteFile(filepath.Join(dir, name), contents, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// text returns the sources, with their includes left as they are.
func (p *program) text() string {
	var all strings.Builder
	all.WriteString(p.marks)
	for _, name := range p.sources {
		all.Write(p.files[name])
		all.WriteString("\n")
	}
	return all.String()
}

// preprocess returns the code that the device's compiler saw.
func (p *program) preprocess() (string, error) {
	return clsource.Preprocess(p.text(), clsource.Build{
		Options: p.options, Extensions: p.launch.Extensions, DeviceVersion: "300", Headers: p.files,
	})
}
