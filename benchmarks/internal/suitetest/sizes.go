package suitetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// SizesAround returns a value for --param that sweeps n over the sizes next to each boundary, and
// over one seeded size near a multiple of each.
func SizesAround(boundaries ...int) string {
	random := rand.New(rand.NewPCG(1, uint64(slices.Max(boundaries))))
	var sizes []int
	for _, boundary := range boundaries {
		sizes = append(sizes, boundary-1, boundary, boundary+1, boundary*(2+random.IntN(4))+random.IntN(5)-2)
	}
	slices.Sort(sizes)
	return "n=" + strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Compact(sizes)), "[]"), " ", ",")
}
