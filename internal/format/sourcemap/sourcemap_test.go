package sourcemap

import "testing"

const text = `#line 1 "/home/a b/main.cl"
first
#line 1 "blocks/group.cl"
included
#line 2 "/home/a b/main.cl"
second
third`

func TestFind(t *testing.T) {
	program := Trace(text)
	for _, test := range []struct {
		file   string
		number int
		want   string
	}{
		{"/home/a b/main.cl", 3, "third"},
		{"a b/main.cl", 1, "first"},
		{"blocks/group.cl", 1, "included"},
		{"ain.cl", 1, ""},
		{"main.cl", 4, ""},
	} {
		if got, _ := program.Find(test.file, test.number); got.Text != test.want {
			t.Errorf("%s:%d is %q, want %q", test.file, test.number, got.Text, test.want)
		}
	}
}

func TestRelocate(t *testing.T) {
	got := Trace(text).Relocate("input.cl:7:2: error\n<kernel>:4:1: note\nmain.cl:7:2: error\n<kernel>:99:1: note")
	if want := "/home/a b/main.cl:3:2: error\nblocks/group.cl:1:1: note\nmain.cl:7:2: error\n<kernel>:99:1: note"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzRelocate(f *testing.F) {
	f.Add(text, "input.cl:7:2: error")
	f.Fuzz(func(t *testing.T, text, log string) {
		if got := Trace(text).Relocate(log); got != log && !wholeProgram.MatchString(log) {
			t.Errorf("%q became %q", log, got)
		}
	})
}
