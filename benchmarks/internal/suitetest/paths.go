package suitetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A Path is one of the algorithms among which a variant chooses.
type Path struct {
	// Params is a shape that takes the path on a large device, and Defines what the result then
	// records. Both are written "K=V K=V".
	Params, Defines string
	// Mistake is in code that only this path runs.
	Mistake Edit
}

// Paths requires each of gpu's paths to pass with its defines, and to be wrong with its mistake.
func Paths(t *testing.T, paths map[string]Path, args ...string) {
	t.Helper()
	followPaths(t, LargeDevice(t), paths, slices.Concat([]string{"--variant", "gpu"}, args))
}

// CPUPaths is Paths for the variant cpu, on four cores with AVX-512.
func CPUPaths(t *testing.T, paths map[string]Path) {
	t.Helper()
	followPaths(t, CPU(t, 4, 16), paths, []string{"--variant", "cpu"})
}

func followPaths(t *testing.T, device []string, paths map[string]Path, args []string) {
	t.Helper()
	for name, path := range paths {
		t.Run(name, func(t *testing.T) {
			flags := slices.Clone(args)
			for _, param := range strings.Fields(path.Params) {
				flags = append(flags, "--param", param)
			}
			right := Command(t, device, "run", flags...)
			right.AllPass(t)
			for _, define := range strings.Fields(path.Defines) {
				key, want, _ := strings.Cut(define, "=")
				if got := fmt.Sprint(right.Cases[0].Defines[key]); got != want {
					t.Errorf("%s is %s, want %s", key, got, want)
				}
			}
			broken := Command(t, device, "run", append(flags, "--benchmarks", Edited(t, path.Mistake))...)
			if len(broken.Cases) != 1 || broken.Cases[0].Status != "wrong" {
				t.Errorf("the mistake gives %+v, want one wrong case:\n%s", broken.Cases, broken.Stderr)
			}
		})
	}
}
