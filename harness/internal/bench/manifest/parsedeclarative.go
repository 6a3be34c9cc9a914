package manifest

import (
	"maps"
	"slices"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/scalar"
)

const (
	maxBuffers    = 256
	maxLaunches   = 1000
	maxDimensions = 3
)

func (v *validator) declarations() {
	v.require(len(v.Buffers) <= maxBuffers, key{"buffers"}, "past the limit of %d buffers", maxBuffers)
	v.require(len(v.Launches) <= maxLaunches, key{"launch"}, "past the limit of %d launches", maxLaunches)
	v.require(v.Folder == nil, key{"folder"}, "only a Go driver can read a folder")
	if v.err != nil {
		return
	}
	// A buffer belongs to all variants, and may name any one's defines.
	shared := Scope(record.Device{}, v.known, nil)
	for _, variant := range v.Variants {
		maps.Copy(shared, variant.Defines)
	}
	for _, name := range v.BufferNames() {
		v.buffer(name, shared)
	}
	for i, launch := range v.Launches {
		v.launch(key{"launch", i}, launch, shared)
	}
	v.expression(key{"work", "bytes"}, v.Work.Bytes, shared)
	v.expression(key{"work", "flops"}, v.Work.Flops, shared)
	v.expression(key{"work", "items"}, v.Work.Items, shared)

	v.require(slices.ContainsFunc(slices.Collect(maps.Values(v.Buffers)), Buffer.IsChecked), nil,
		"no buffer has expect or expect_file, so nothing would be checked")
	for _, name := range v.VariantNames() {
		v.require(slices.ContainsFunc(v.Launches, func(l Launch) bool { return l.In(name, v.Kind(name)) }), nil, "variant %s needs a [[launch]]", name)
	}
}

func (v *validator) buffer(name string, scope formula.Scope) {
	b, at := v.Buffers[name], key{"buffers", name}
	v.check(at, checkValue(name, true))
	_, taken := scope[name]
	v.require(!taken && name != Index && name != Previous, at, "expressions already have another use for the name %s", name)

	v.require(b.Type != "", at, `it needs a type, such as type = "float"`)
	_, err := scalar.Named(b.Type)
	v.check(at.At("type"), err)
	v.require(b.Count != "" || b.File != "" || b.ExpectFile != "", at, `it needs a count, such as count = "n"`)
	v.expression(at.At("count"), b.Count, scope)

	v.require(b.Random == nil || b.Fill == "" && b.File == "", at.At("random"), "give only one of random, fill and file")
	v.require(b.Fill == "" || b.File == "", at.At("fill"), "give only one of random, fill and file")
	v.require(b.Random == nil || len(b.Random) == 2, at.At("random"), "it must be [low, high]")
	v.expressions(at.At("random"), b.Random, scope)
	perElement := scope.With(formula.Scope{Index: 0, Previous: 0})
	v.expression(at.At("fill"), b.Fill, perElement)

	v.require(b.Expect == "" || b.ExpectFile == "", at.At("expect"), "give only one of expect and expect_file")
	for other := range v.Buffers {
		perElement[other] = nil
	}
	for _, used := range v.expression(at.At("expect"), b.Expect, perElement) {
		other, isBuffer := v.Buffers[used]
		v.require(!isBuffer || other.HasContents(), at.At("expect"),
			"it sees the buffers' initial contents, and %s has none: give that one random, fill or file", used)
	}
	if b.Tolerance != nil {
		v.require(b.IsChecked(), at.At("tolerance"), "it means nothing without expect or expect_file")
		v.expression(at.At("tolerance", "abs"), b.Tolerance.Abs, scope)
		v.expression(at.At("tolerance", "rel"), b.Tolerance.Rel, scope)
	}
}

func (v *validator) launch(at key, l Launch, scope formula.Scope) {
	v.require(l.Kernel != "", at, `it needs a kernel's name, such as kernel = "saxpy"`)
	v.require(len(l.Global) >= 1 && len(l.Global) <= maxDimensions, at.At("global"), `it must have one to three sizes, as in global = ["n"]`)
	v.require(len(l.Local) == 0 || len(l.Local) == len(l.Global), at.At("local"), "it has %d sizes, and global has %d", len(l.Local), len(l.Global))
	v.expressions(at.At("global"), l.Global, scope)
	v.expressions(at.At("local"), l.Local, scope)
	buffers := v.BufferNames()
	for i, arg := range l.Args {
		if arg.Type != "" {
			v.expression(at.At("args", i), arg.Value, scope)
			continue
		}
		_, isValue := scope[arg.Buffer]
		v.require(!isValue, at.At("args", i),
			`a plain string names a buffer: give the value %[1]s its type, as in { int = %[1]q }`, arg.Buffer)
		v.among(at.At("args", i), "buffer", arg.Buffer, buffers)
	}
	for _, name := range l.Variants {
		v.among(at.At("variants"), "variant", name, v.launchers())
	}
}

// launchers returns what a launch's list of variants may hold: their names and their kinds.
func (v *validator) launchers() (names []string) {
	for name := range v.Variants {
		names = append(names, name, v.Kind(name))
	}
	return names
}

func (v *validator) expressions(at key, texts []Expression, scope formula.Scope) {
	for i, text := range texts {
		v.expression(at.At(i), text, scope)
	}
}
