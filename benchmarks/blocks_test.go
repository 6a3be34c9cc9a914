package benchmarks

import (
	"io/fs"
	"regexp"
	"testing"
)

// Users' kernels include the blocks, and many define these names for themselves.
func TestOtherBlocksLeaveTheNamesOfLoopMacrosFree(t *testing.T) {
	takesName := regexp.MustCompile(`#\s*(define\s+(UNROLL|CEIL_DIV)\b|include.*loops\.cl)`)
	blocks, err := fs.Glob(Files, "blocks/*.cl")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range blocks {
		text, err := Files.ReadFile(block)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := takesName.Match(text), block == "blocks/loops.cl"; got != want {
			t.Errorf("%s defines UNROLL or CEIL_DIV: got %v, want %v", block, got, want)
		}
	}
}
