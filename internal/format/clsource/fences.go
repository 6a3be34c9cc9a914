package clsource

import (
	"slices"
	"strings"
)

const localFence, globalFence = "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"

// WithFullFences makes every barrier of a source order both local and global memory. That mends the one race which can
// be mended without knowing the kernel. A barrier that names both fences stays as it is.
func WithFullFences(source string) string {
	const both = localFence + " | " + globalFence
	// The two empty words stand before the first token.
	tokens, words := make([]Token, 2), make([]string, 2)
	for line := range Lines(source) {
		for _, token := range line.Tokens {
			tokens, words = append(tokens, token), append(words, token.Text)
		}
	}
	barriers := []string{"barrier", "work_group_barrier", "sub_group_barrier"}
	full := []string{both, globalFence + " | " + localFence}
	var text strings.Builder
	copied := 0
	for i := 2; i < len(words)-1; i++ {
		isDeclared := words[i-1] == "define" || words[i-1] == "void"
		if isDeclared || !slices.Contains(barriers, words[i]) {
			continue
		}
		if words[i+1] != "(" {
			// A macro may give the function another name.
			if words[i-2] == "define" {
				barriers = append(barriers, words[i-1])
			}
			continue
		}
		arguments := Split(Inside(words[i+1:]), ",")
		if len(arguments) == 0 || slices.Contains(full, strings.Join(arguments[0], " ")) {
			continue
		}
		flags := tokens[i+2:][:len(arguments[0])]
		start, end := flags[0].Start, flags[len(flags)-1].End
		text.WriteString(source[copied:start] + both)
		if given := source[start:end]; given != localFence && given != globalFence {
			text.WriteString(" | (" + given + ")")
		}
		copied, i = end, i+1+len(flags)
	}
	return text.String() + source[copied:]
}
