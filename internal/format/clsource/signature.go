package clsource

import "slices"

// A Signature is a kernel's declaration, in Words and without its attributes.
type Signature struct {
	Name       string
	Parameters [][]string
	// GroupSize has the arguments of reqd_work_group_size, if the kernel has that attribute.
	GroupSize [][]string
	// Body is nil in a prototype.
	Body []string
}

// Signatures returns those of the kernels that code spells out.
func Signatures(code []string) (kernels []Signature) {
	var s Signature
	isKernel := false
	for i := 0; i < len(code); i++ {
		switch word := code[i]; {
		case isAttribute(word):
			attribute := Inside(code[i+1:])
			if at := slices.Index(attribute, "reqd_work_group_size"); at >= 0 {
				s.GroupSize = Split(Inside(attribute[at+1:]), ",")
			}
			i += 1 + Closing(code[i+1:])
		case word == "kernel" || word == "__kernel":
			isKernel = true
		case word == "(" && isKernel && s.Name == "":
			s.Name, s.Parameters = code[i-1], Split(withoutAttributes(Inside(code[i:])), ",")
			i += Closing(code[i:])
		case word == "{" || word == ";" || word == "}":
			if word == "{" && s.Name != "" {
				s.Body = code[i : i+Closing(code[i:])]
			}
			if s.Name != "" {
				kernels = append(kernels, s)
			}
			s, isKernel = Signature{}, false
		}
	}
	return kernels
}

func isAttribute(word string) bool { return word == "__attribute__" || word == "__attribute" }

func withoutAttributes(words []string) (kept []string) {
	for i := 0; i < len(words); i++ {
		if isAttribute(words[i]) {
			i += 1 + Closing(words[i+1:])
		} else {
			kept = append(kept, words[i])
		}
	}
	return kept
}
