package execute

import "testing"

func TestOnlyTheWarningAboutWideVectorsIsDropped(t *testing.T) {
	const (
		wide = "warning: k.cl:3:26 <Spelling=<scratch space>:16:1>: AVX vector return of type 'float16' " +
			"(vector of 16 'float' values) without 'avx512f' enabled changes the ABI"
		unused = "warning: k.cl:4:5: expression result unused"
	)
	for log, want := range map[string]string{wide: "", wide + "\n" + unused + "\n" + wide + "\n": unused} {
		if got, err := new(Session).judgeBuild(log, nil); got != want || err != nil {
			t.Errorf("the log %q became %q (%v), want %q", log, got, err, want)
		}
	}
}
