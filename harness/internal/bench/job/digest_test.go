package job

import "testing"

func TestLaunchesHashSeesWhatAHostDriverCanChange(t *testing.T) {
	declare := func(edit func(*Job, *Step)) string {
		layout := &Buffer{Name: "rows", ElementSize: 1, Count: 3, Derived: true, Contents: func(_ int, room []byte) []byte { return room }}
		inner := Step{Kernel: "relax", Global: []int{64}, Args: []Arg{{Buffer: layout}, {Value: uint32(1)}}}
		loop := &Loop{Limit: 9, Body: func(int) []Step { return []Step{inner} }}
		j := &Job{Buffers: []*Buffer{layout}, Steps: []Step{{Loop: loop}}}
		edit(j, &inner)
		return j.LaunchesSHA256()
	}
	plain := declare(func(*Job, *Step) {})
	if again := declare(func(_ *Job, s *Step) { s.Stage = "renamed" }); again != plain {
		t.Errorf("the same launches have the hashes %s and %s", plain, again)
	}
	for name, edit := range map[string]func(*Job, *Step){
		"work-group size": func(_ *Job, s *Step) { s.Local = []int{8} },
		"argument":        func(_ *Job, s *Step) { s.Args[1].Value = uint32(2) },
		"launch added":    func(j *Job, s *Step) { j.Steps = append(j.Steps, *s) },
		"padding":         func(j *Job, _ *Step) { j.Buffers[0].Count++ },
		"layout":          func(j *Job, _ *Step) { j.Buffers[0].Contents = func(int, []byte) []byte { return []byte{1, 2, 3} } },
		"define":          func(j *Job, _ *Step) { j.Defines = map[string]any{"WGS": 8} },
	} {
		if declare(edit) == plain {
			t.Errorf("%s: the hash is the same", name)
		}
	}
}
