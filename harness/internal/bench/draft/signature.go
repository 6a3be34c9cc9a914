package draft

import (
	"slices"
	"strings"

	"clsuite/harness/internal/bench/typedefs"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// A kernel is a kernel's definition, in preprocessed words.
type kernel struct {
	name       string
	parameters []parameter
	body       []string
	// groupSize is that of reqd_work_group_size, or nil.
	groupSize []string
}

type parameter struct {
	name string
	// typeName is the type that it is or points to, as the source spells it. element is nil if that is not known.
	typeName string
	element  *element.Type
	// isPointer is also set for an array.
	isPointer, isLocal, isReadOnly, isWriteOnly bool
}

func (p parameter) isImage() bool { return p.typeName == "image2d_t" || p.typeName == "image3d_t" }

func (p parameter) isBuffer() bool { return p.isPointer && !p.isLocal || p.isImage() }

func (p parameter) isInteger() bool {
	return !p.isPointer && p.element != nil && p.element.Kind == element.Scalar && p.element.Components[0].Kind != scalar.Floating
}

// readKernels returns the kernels that a program defines.
func readKernels(code []string) (kernels []kernel) {
	types := typedefs.Parse(strings.Join(code, " "))
	for _, s := range clsource.Signatures(code) {
		if s.Body == nil {
			continue
		}
		k := kernel{name: s.Name, body: s.Body}
		for _, words := range s.Parameters {
			if len(words) > 1 {
				k.parameters = append(k.parameters, readParameter(words, types))
			}
		}
		for _, size := range s.GroupSize {
			k.groupSize = append(k.groupSize, expression(size))
		}
		kernels = append(kernels, k)
	}
	return kernels
}

func readParameter(words []string, types typedefs.Types) (p parameter) {
	if at := slices.Index(words, "["); at > 0 {
		words, p.isPointer = words[:at], true
	}
	var typeWords []string
	afterStar := false
	for _, word := range words[:len(words)-1] {
		switch strings.Trim(word, "_") {
		case "*":
			p.isPointer, afterStar = true, true
		case "const":
			// After the star, it is the pointer that is constant.
			p.isReadOnly = p.isReadOnly || !afterStar
		case "constant", "read_only":
			p.isReadOnly = true
		case "write_only":
			p.isWriteOnly = true
		case "local":
			p.isLocal = true
		case "global", "private", "restrict", "volatile", "read_write":
		default:
			typeWords = append(typeWords, word)
		}
	}
	p.name, p.typeName = words[len(words)-1], strings.Join(typeWords, " ")
	if p.element = types.Named(p.typeName); p.element != nil && p.element.Kind == element.Array {
		p.element = nil
	}
	return p
}

// expression spells a constant of C for a manifest, which has no suffixes on its numbers.
func expression(words []string) string {
	return strings.NewReplacer("( ", "(", " )", ")").Replace(typedefs.WithoutSuffixes(strings.Join(words, " ")))
}
