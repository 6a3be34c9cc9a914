package clsource

import "slices"

// Split cuts at each separator outside brackets, and after a function's body. No part is empty.
func Split(tokens []string, separator string) (parts [][]string) {
	start := 0
	for i := 0; i < len(tokens); i++ {
		isFunction := tokens[i] == "{" && i > start && tokens[i-1] == ")" && !slices.Contains([]string{"typedef", "struct"}, tokens[start])
		if i += Closing(tokens[i:]); i < len(tokens) && (isFunction || tokens[i] == separator) {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return slices.DeleteFunc(append(parts, tokens[start:]), func(part []string) bool { return len(part) == 0 })
}

// Closing returns the index of the bracket that closes the first token, or 0 if that opens none.
func Closing(tokens []string) int {
	depth := 0
	for i, t := range tokens {
		switch t {
		case "{", "(", "[":
			depth++
		case "}", ")", "]":
			depth--
		}
		if depth <= 0 {
			return i
		}
	}
	return len(tokens)
}

// Inside returns what stands between the bracket that starts some words and its partner.
func Inside(words []string) []string {
	end := Closing(words)
	return words[min(1, end):end]
}
