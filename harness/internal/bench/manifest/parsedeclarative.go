package manifest

import (
	"maps"
	"slices"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/record"
)

const (
	maxBuffers    = 256
	maxStructs    = 256
	maxLaunches   = 1000
	maxDimensions = 3
)

const scriptExample = `script = ["python3", "reference.py"]`

func (v *validator) declarations() {
	launches := flatten(v.Launches, func(Launch) bool { return true })
	v.require(len(v.Buffers) <= maxBuffers, key{"buffers"}, "past the limit of %d buffers", maxBuffers)
	v.require(len(v.Structs) <= maxStructs, key{"structs"}, "past the limit of %d structs", maxStructs)
	v.require(len(launches) <= maxLaunches, key{"launch"}, "past the limit of %d launches", maxLaunches)
	v.require(v.Folder == nil, key{"folder"}, "only a Go driver can read a folder")
	if v.err != nil {
		return
	}
	// A buffer belongs to all variants, and may name any one's defines.
	shared := baseScope(record.Device{}, v.known, nil)
	for _, variant := range v.Variants {
		maps.Copy(shared, variant.Defines)
	}
	v.structs(shared)
	for _, name := range v.BufferNames() {
		v.buffer(name, shared)
	}
	for i, launch := range v.Launches {
		v.launch(key{"launch", i}, launch, shared)
	}
	v.expression(key{"work", "bytes"}, v.Work.Bytes, shared)
	v.expression(key{"work", "flops"}, v.Work.Flops, shared)
	v.expression(key{"work", "items"}, v.Work.Items, shared)

	buffers := slices.Collect(maps.Values(v.Buffers))
	if v.Reference != "" {
		v.among(key{"reference"}, "variant", v.Reference, v.VariantNames())
		v.require(slices.ContainsFunc(buffers, func(b Buffer) bool { return b.ExpectReference }), key{"reference"},
			"no buffer has expect_reference = true, so nothing would be compared with it")
	}
	if v.Script != nil {
		v.require(len(v.Script) > 0 && v.Script[0] != "", key{"script"}, "it needs a command, as in "+scriptExample)
		v.require(slices.ContainsFunc(buffers, func(b Buffer) bool { return b.FillScript || b.ExpectScript }), key{"script"},
			"no buffer has expect_script = true or fill_script = true, so it would not be run")
	}
	v.require(slices.ContainsFunc(buffers, Buffer.IsChecked), nil,
		"no buffer has expect or expect_file or expect_script or expect_reference, so nothing would be checked")
	for _, name := range v.VariantNames() {
		v.require(len(v.LaunchesOf(name)) > 0, nil, "variant %s needs a [[launch]]", name)
	}
}

func (v *validator) buffer(name string, scope formula.Scope) {
	b, at := v.Buffers[name], key{"buffers", name}
	v.check(at, checkValue(name, true))
	_, taken := scope[name]
	v.require(!taken && name != Index && name != Previous, at, "expressions already have another use for the name %s", name)

	v.require(b.Type != "", at, `it needs a type, such as type = "float"`)
	v.typeName(at.At("type"), b.Type)
	v.extent(at, b, scope)

	v.require(b.Random == nil || b.Fill == "" && b.File == "", at.At("random"), "give only one of random, fill and file")
	v.require(b.Fill == "" || b.File == "", at.At("fill"), "give only one of random, fill and file")
	v.require(b.Random == nil || len(b.Random) == 2, at.At("random"), "it must be [low, high]")
	v.expressions(at.At("random"), b.Random, scope)
	v.perElement(at.At("fill"), b, Expression(b.Fill), scope)

	v.require(b.Expect == "" || b.ExpectFile == "", at.At("expect"), "give only one of expect and expect_file")
	if b.ExpectReference {
		v.require(b.Expect == "" && b.ExpectFile == "", at.At("expect_reference"), "give only one of expect, expect_file and expect_reference")
		v.require(v.Reference != "", at.At("expect_reference"), `it needs a variant to be named, as in reference = "naive", above the first table`)
	}
	const noScript = "it needs a command, as in " + scriptExample + ", above the first table"
	if b.FillScript {
		v.require(b.Random == nil && b.Fill == "" && b.File == "", at.At("fill_script"), "give only one of random, fill, file and fill_script")
		v.require(v.Script != nil, at.At("fill_script"), noScript)
	}
	if b.ExpectScript {
		v.require(b.Expect == "" && b.ExpectFile == "" && !b.ExpectReference, at.At("expect_script"),
			"give only one of expect, expect_file, expect_reference and expect_script")
		v.require(v.Script != nil, at.At("expect_script"), noScript)
	}
	v.perElement(at.At("expect"), b, Expression(b.Expect), scope)
	if b.Tolerance != nil {
		v.require(b.IsChecked(), at.At("tolerance"), "it means nothing without expect, expect_file, expect_script or expect_reference")
		v.expression(at.At("tolerance", "abs"), b.Tolerance.Abs, scope)
		v.expression(at.At("tolerance", "rel"), b.Tolerance.Rel, scope)
	}
}

// extent checks the keys that give a buffer's size.
func (v *validator) extent(at key, b Buffer, scope formula.Scope) {
	v.require(b.Count != "" || b.Shape != nil || b.Image != nil || b.File != "" || b.ExpectFile != "", at, `it needs a count, such as count = "n"`)
	v.expression(at.At("count"), b.Count, scope)
	if b.Shape != nil {
		v.require(b.Image == nil, at.At("shape"), "give only one of shape and image")
		v.require(len(b.Shape) == 2 || len(b.Shape) == maxDimensions, at.At("shape"), "it must be [rows, columns] or [slices, rows, columns]")
		v.expressions(at.At("shape"), b.Shape, scope)
	}
	if image := b.Image; image != nil {
		v.require(image.Width != "", at.At("image"), "it needs a width")
		v.require(image.Height != "" || image.Depth == "", at.At("image"), "with a depth, it needs a height")
		v.require(image.Height == "" || !image.Buffer, at.At("image", "buffer"), "an image buffer has only a width")
		v.expression(at.At("image", "width"), image.Width, scope)
		v.expression(at.At("image", "height"), image.Height, scope)
		v.expression(at.At("image", "depth"), image.Depth, scope)
		v.check(at.At("image", "channels"), checkPlaceholders(image.Channels, v.known))
	}
}

// perElement checks a buffer's fill or expect.
func (v *validator) perElement(at key, b Buffer, text Expression, shared formula.Scope) {
	if text == "" {
		return
	}
	scope := shared.With(formula.Scope{Index: 0, Previous: 0})
	for other := range v.Buffers {
		scope[other] = nil
	}
	own := b.Coordinates()
	if t, err := builtinType(b.Type, nil); err != nil || len(t.Components) > 1 {
		own = append(slices.Clone(own), Lane)
	}
	taken := slices.DeleteFunc(slices.Clone(own), func(name string) bool { _, has := scope[name]; return !has })
	for _, name := range own {
		scope[name] = 0
	}
	v.require(isValid(text, scope) || !isValid(text, scope.With(formula.Scope{"row": 0, "column": 0})), at,
		`row and column are known only in a buffer with a shape, such as shape = ["rows", "columns"]`)
	for _, used := range v.expression(at, text, scope) {
		v.require(!slices.Contains(taken, used), at, "here %s is the element's own, so rename the parameter, define or buffer of that name", used)
		other, isBuffer := v.Buffers[used]
		v.require(!isBuffer || other.HasContents(), at,
			"it sees the buffers' initial contents, and %s has none: give that one random, fill, file or fill_script", used)
	}
}

func isValid(text Expression, scope formula.Scope) bool {
	_, err := formula.Uses(string(text), scope)
	return err == nil
}

func (v *validator) expressions(at key, texts []Expression, scope formula.Scope) {
	for i, text := range texts {
		v.expression(at.At(i), text, scope)
	}
}
