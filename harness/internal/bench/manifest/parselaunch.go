package manifest

import (
	"slices"

	"clsuite/harness/internal/bench/formula"
)

func (v *validator) launch(at key, l Launch, scope formula.Scope) {
	for _, name := range l.Variants {
		v.among(at.At("variants"), "variant", name, v.launchers())
	}
	if l.IsLoop() {
		v.loop(at, l, scope)
		return
	}
	v.require(l.Kernel != "", at, `it needs a kernel's name, such as kernel = "saxpy"`)
	v.require(len(l.Global) >= 1 && len(l.Global) <= maxDimensions, at.At("global"), `it must have one to three sizes, as in global = ["n"]`)
	v.require(len(l.Local) == 0 || len(l.Local) == len(l.Global), at.At("local"), "it has %d sizes, and global has %d", len(l.Local), len(l.Global))
	v.require(len(l.Offset) == 0 || len(l.Offset) == len(l.Global), at.At("offset"), "it has %d numbers, and global has %d", len(l.Offset), len(l.Global))
	v.expressions(at.At("global"), l.Global, scope)
	v.expressions(at.At("local"), l.Local, scope)
	v.expressions(at.At("offset"), l.Offset, scope)
	for i, arg := range l.Args {
		v.arg(at.At("args", l.Args.Key(i)), arg, scope)
	}
}

func (v *validator) arg(at key, arg Arg, scope formula.Scope) {
	switch arg.Type {
	case "":
		_, isValue := scope[arg.Buffer]
		v.require(!isValue, at, `a plain string names a buffer: give the value %[1]s its type, as in { int = %[1]q }`, arg.Buffer)
		v.among(at, "buffer", arg.Buffer, v.BufferNames())
	case SamplerType:
		v.check(at, checkPlaceholders(arg.Sampler.Address+arg.Sampler.Filter, v.known))
	case StructType:
		for _, field := range arg.Fields {
			v.arg(at, field, scope)
		}
	case SubBuffer:
		v.among(at, "buffer", arg.Buffer, v.BufferNames())
		v.require(v.Buffers[arg.Buffer].Image == nil, at, "%s is an image, which has no sub-buffers", arg.Buffer)
	case LocalMemory, NullPointer:
	default:
		v.typeName(at, arg.Type, specialTypes()...)
	}
	for _, text := range append([]Expression{arg.Value}, arg.Values...) {
		v.expression(at, text, scope)
	}
}

func (v *validator) loop(at key, l Launch, outer formula.Scope) {
	v.require(l.Kernel == "" && l.Global == nil && l.Local == nil && l.Offset == nil && l.Args == nil, at,
		"it has keys of a loop and of a kernel's launch: put the kernel's under [[launch.do]]")
	v.require(l.Repeat != "", at, `a loop needs the number of its passes, or their bound, as in repeat = "steps"`)
	v.require(len(l.Do) > 0, at, "a loop needs a [[launch.do]]")
	v.expression(at.At("repeat"), l.Repeat, outer)

	index := l.IndexName()
	v.check(at.At("index"), checkValue(index, true))
	_, isValue := outer[index]
	_, isBuffer := v.Buffers[index]
	v.require(!isValue && !isBuffer, at.At("index"), `the name %s has another use here, so give the loop's index its own, as in index = "pass"`, index)
	scope := outer.With(formula.Scope{index: 0})

	for i, pair := range l.Swap {
		v.require(len(pair) == 2 && pair[0] != pair[1], at.At("swap", i), `it must be two buffers, as in swap = [["from", "to"]]`)
		for _, name := range pair {
			v.among(at.At("swap", i), "buffer", name, v.BufferNames())
		}
	}
	for _, name := range l.Clear {
		v.among(at.At("clear"), "buffer", name, v.BufferNames())
		v.require(v.Buffers[name].Image == nil, at.At("clear"), "%s is an image, which only a kernel can clear", name)
	}
	if l.Until != "" {
		v.until(at.At("until"), l.Until, scope)
	}
	for i, inner := range l.Do {
		v.launch(at.At("do", i), inner, scope)
	}
}

func (v *validator) until(at key, text Expression, scope formula.Scope) {
	scope = scope.With()
	for name := range v.Buffers {
		scope[name] = nil
	}
	read := slices.DeleteFunc(v.expression(at, text, scope), func(name string) bool { return !slices.Contains(v.BufferNames(), name) })
	v.require(len(read) > 0, at, `it must read a buffer, as in until = "changed[0] == 0"`)
	for _, name := range read {
		v.require(v.Buffers[name].Image == nil, at, "%s is an image, which cannot be read back in a loop", name)
	}
}

// launchers returns what a launch's list of variants may hold: their names and their kinds.
func (v *validator) launchers() (names []string) {
	for name := range v.Variants {
		names = append(names, name, v.Kind(name))
	}
	return names
}
