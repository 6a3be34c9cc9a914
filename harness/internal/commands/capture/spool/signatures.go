package spool

import (
	"slices"
	"strings"

	"clsuite/internal/format/clsource"
)

// NameArguments gives the arguments what a kernel's signature says of them, where the runtime told nothing. Most tell
// nothing of a program that was loaded as a binary.
func (l *Launch) NameArguments(kernel clsource.Signature) {
	for i, a := range l.Arguments {
		if a.Type == "" && len(kernel.Parameters) == len(l.Arguments) {
			a.declare(kernel.Parameters[i])
		}
	}
	// An image that the kernel only reads may have changed all the same, as a view of a buffer that it writes.
	for _, m := range l.Memory {
		mayWrite := func(a *Argument) bool { return a.Memory == m && a.MayWrite() }
		if m.Image != nil && !slices.ContainsFunc(l.Arguments, mayWrite) {
			m.After = nil
		}
	}
}

func (a *Argument) declare(words []string) {
	var stars string
	if at := slices.Index(words, "["); at >= 0 {
		words, stars = words[:at], "*"
	}
	if len(words) < 2 {
		return
	}
	var named []string
	if a.Memory != nil && a.Memory.Image != nil {
		a.access = readOnly
	}
	for _, word := range words[:len(words)-1] {
		switch strings.TrimPrefix(word, "__") {
		case "global":
			a.space = globalSpace
		case "constant":
			a.space = constantSpace
		case "write_only":
			a.access = writeOnly
		case "read_write":
			a.access = readWrite
		case "const":
			// After the star it is the pointer that is constant.
			if !slices.Contains(named, "*") && slices.Contains(words, "*") {
				a.qualifiers |= constType
			}
		case "local", "private", "read_only", "volatile", "restrict", "restrict__":
		default:
			named = append(named, word)
		}
	}
	a.Name, a.Type = words[len(words)-1], strings.ReplaceAll(strings.Join(named, " "), " *", "*")+stars
}
