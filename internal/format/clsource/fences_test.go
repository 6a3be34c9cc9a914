package clsource

import (
	"strings"
	"testing"
)

func TestEveryBarrierGetsBothFences(t *testing.T) {
	spellOut := strings.NewReplacer("LOCAL", localFence, "GLOBAL", globalFence).Replace
	for _, c := range []struct{ source, want string }{
		{"barrier(LOCAL); barrier (\nGLOBAL );", "barrier(LOCAL | GLOBAL); barrier (\nLOCAL | GLOBAL );"},
		{"work_group_barrier(LOCAL, scope);", "work_group_barrier(LOCAL | GLOBAL, scope);"},
		{"barrier(f(a, b) ? LOCAL : GLOBAL);", "barrier(LOCAL | GLOBAL | (f(a, b) ? LOCAL : GLOBAL));"},
		{"#define SYNC(f) barrier(f)\n", "#define SYNC(f) barrier(LOCAL | GLOBAL | (f))\n"},
		{"#define SYNC barrier\nSYNC(LOCAL);", "#define SYNC barrier\nSYNC(LOCAL | GLOBAL);"},
		{source: "barrier(GLOBAL | LOCAL); mem_fence(LOCAL); // barrier(LOCAL);"},
		{source: "#define barrier(f) wait(f)\nvoid barrier(int f);"},
		{source: "barrier(); barrier("},
	} {
		if c.want == "" {
			c.want = c.source
		}
		if got := WithFullFences(spellOut(c.source)); got != spellOut(c.want) {
			t.Errorf("%q becomes %q, want %q", c.source, got, c.want)
		}
	}
}
