package declarative

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/script"
	"clsuite/harness/internal/fileio/cache"
	"clsuite/internal/advice"
	"clsuite/internal/format/element"
	"clsuite/internal/format/npy"
)

// timedSeed is SUITE_SEED for the timed input. Some generators do not take 0.
const timedSeed = 1

// A product is an array that the script writes: a buffer's contents, or its right values.
type product struct {
	of   *buffer
	file string
	t    *element.Type
	into *[]byte
	// advice says what to do about values that the type cannot hold.
	advice string
}

func (p product) size() int { return p.of.declared.Count * p.t.Size }

// runScript gives the buffers all that the script makes, in one run of it or from the cache. Later calls do nothing.
func (d *driver) runScript() {
	if d.scriptSHA256 != "" {
		return
	}
	if d.script.Words == nil {
		d.refuse(key{"script"}, "a script runs only from a benchmark's folder on disk")
	}
	inputs, products := d.scriptInputs(), d.products()
	sources := d.script.Sources(d.kernelFiles())
	d.scriptSHA256 = sources.CodeSHA256
	sources.Key.Name += d.describeRun(inputs, products)

	var data []byte
	if run := func() []byte { return d.produce(inputs, products) }; sources.Complete {
		data, d.job.SavedByCache = cache.Keep(sources.Key, run)
	} else {
		d.job.Note(fmt.Sprintf("the script's answers are not cached, because its folder has over %d files", script.MaxFiles))
		data = run()
	}
	for _, p := range products {
		*p.into, data = data[:p.size():p.size()], data[p.size():]
	}
	d.followScript(inputs)
}

// scriptInputs returns the buffers that the script is given, with their contents.
func (d *driver) scriptInputs() (inputs []*buffer) {
	for _, b := range d.inOrder {
		if b.HasContents() && !d.waitsForScript(b, map[*buffer]bool{}) {
			d.initialise(b)
			inputs = append(inputs, b)
		}
	}
	return inputs
}

// waitsForScript reports whether a buffer's contents are the script's, or are computed from those.
func (d *driver) waitsForScript(b *buffer, seen map[*buffer]bool) bool {
	if b.Fill == "" || seen[b] {
		return b.FillScript
	}
	seen[b] = true
	_, _, used := d.elementScope(b, b.at.At("fill"), b.Fill, b.element)
	return slices.ContainsFunc(used, func(name string) bool { return d.buffers[name] != nil && d.waitsForScript(d.buffers[name], seen) })
}

func (d *driver) products() (products []product) {
	for _, b := range d.inOrder {
		cast := "so save it in the buffer's type"
		if b.FillScript {
			products = append(products, product{b, b.declared.Name + ".npy", b.element, &b.contents, cast})
		}
		if b.ExpectScript {
			c := d.comparisonFor(b)
			if c.exact() && b.element.Floating() {
				cast = "so the buffer needs a tolerance"
			}
			products = append(products, product{b, b.declared.Name + ".expected.npy", c.wanted, &b.scripted, cast})
		}
	}
	return products
}

func (d *driver) kernelFiles() (paths []string) {
	for _, variant := range d.Variants {
		for _, name := range append([]string{variant.SPIRV}, variant.Sources...) {
			paths = append(paths, filepath.Join(d.script.Folder, name))
		}
	}
	return paths
}

// scriptSeed fits in 31 bits, which any language's generator takes.
func (d *driver) scriptSeed() int {
	if !d.job.Draw.Second {
		return timedSeed
	}
	return timedSeed + 1 + d.job.Draw.Seed.Below(0, 1<<30)
}

// describeRun returns all that the script is given and asked for, as a part of the cache's key.
func (d *driver) describeRun(inputs []*buffer, products []product) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d %#v\n", d.scriptSeed(), d.job.Params)
	for _, b := range inputs {
		fmt.Fprintln(&text, b.declared.Name, b.declared.DType, b.declared.Shape, sha256.Sum256(b.contents))
	}
	for _, p := range products {
		fmt.Fprintln(&text, p.file, p.t.Name, p.t.Components, p.size())
	}
	return text.String()
}

// followScript works out whether a second input changes the script's buffers and its answers.
func (d *driver) followScript(inputs []*buffer) {
	random := slices.ContainsFunc(inputs, func(b *buffer) bool { return b.drawn })
	seeded := slices.ContainsFunc(d.inOrder, func(b *buffer) bool { return b.FillScript })
	made := sha256.New()
	for _, b := range d.inOrder {
		d.answerIsDrawn = d.answerIsDrawn || b.ExpectScript && (random || seeded)
		if b.FillScript && !random {
			made.Write(b.contents)
		}
	}
	if seeded && !random {
		d.job.ScriptedInput = string(made.Sum(nil))
	}
}

// produce runs the script, and returns the products' bytes, one after the other.
func (d *driver) produce(inputs []*buffer, products []product) (data []byte) {
	defer d.job.During("running the script " + d.script.String())()
	var output string
	check := func(err error) {
		if err != nil {
			d.stop(job.Fault, key{"script"}, "%s: %s", d.script, strings.TrimSpace(err.Error()+"\n"+output))
		}
	}
	workspace, err := script.NewWorkspace()
	check(err)
	defer workspace.Close()
	for _, b := range inputs {
		if err := writeArray(filepath.Join(workspace.Path, b.declared.Name+".npy"), b.declared); err != nil {
			job.Refuse("cannot write the script's input, which %s can move: %v", advice.Here.TempVariable, err)
		}
	}
	output, err = workspace.Run(d.script, d.scriptSeed(), d.job.Params)
	check(err)
	for _, p := range products {
		values, err := p.read(workspace.Path)
		if err != nil {
			// The folder is gone by the time that anybody reads the message.
			check(errors.New(strings.ReplaceAll(err.Error(), workspace.Path+string(filepath.Separator), "")))
		}
		data = append(data, values...)
	}
	return data
}

func writeArray(path string, b *job.Buffer) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or(npy.WriteHeader(file, b.DType, b.Shape...), b.WriteContents(file), file.Close())
}

func (p product) read(folder string) ([]byte, error) {
	array, err := npy.Open(filepath.Join(folder, p.file))
	if errors.Is(err, fs.ErrNotExist) {
		entries, _ := os.ReadDir(folder)
		var held []string
		for _, entry := range entries[:min(len(entries), 10)] {
			held = append(held, entry.Name())
		}
		return nil, fmt.Errorf("it wrote no %s into $SUITE_BUFFERS, which holds %s", p.file, cmp.Or(strings.Join(held, ", "), "nothing"))
	} else if err != nil {
		return nil, err
	}
	own := p.of.element
	count, err := array.Elements(own)
	if err != nil {
		return nil, err
	} else if count != p.of.declared.Count {
		return nil, fmt.Errorf("%s has %d elements of type %s, and the buffer has %d", p.file, count, own.Name, p.of.declared.Count)
	}
	if !array.HoldsBytesOf(own) {
		own = p.t
	}
	values, err := array.Read(own)
	if err != nil {
		return nil, fmt.Errorf("%w, %s", err, p.advice)
	} else if own == p.t {
		return values, nil
	}
	widened := make([]byte, p.size())
	for i := range count {
		for k := range own.Components {
			p.t.Store(widened, i, k, own.Load(values, i, k))
		}
	}
	return widened, nil
}
