package spool

import "testing"

const (
	zero, one = "\x00\x00\x00\x00\x00\x00\x00\x00", "\x01\x00\x00\x00\x00\x00\x00\x00"
	whole     = "global 8\n" + one + "options 0\nsource 1\nkargument 0\nmemory 8\n" + zero + "before 2\nab"
)

func TestARecordingThatIsCutShortIsRefused(t *testing.T) {
	if l, err := parse([]byte(whole)); err != nil || string(l.Arguments[0].Memory.Before) != "ab" {
		t.Fatalf("the whole recording gives %+v, %v", l, err)
	}
	for _, missing := range []int{1, len("before 2\nab"), len(whole)} {
		if _, err := parse([]byte(whole[:len(whole)-missing])); err == nil {
			t.Errorf("it is taken without its last %d bytes", missing)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(whole))
	f.Fuzz(func(t *testing.T, data []byte) {
		if l, err := parse(data); err == nil && len(l.Units) == 0 {
			t.Error("a launch without a program is taken")
		}
	})
}
