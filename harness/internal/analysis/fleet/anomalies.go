package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"clsuite/harness/internal/record"
)

// findAnomalies lists the harmless ways in which a card differs from most of its group.
func (g *Group) findAnomalies() {
	units, unitsAgreed := modeOf(g.Cards, func(c *Card) int { return c.device.ComputeUnits })
	driver, driverAgreed := modeOf(g.Cards, func(c *Card) string { return c.device.DriverVersion })
	warned := map[record.WarningCode]int{}
	for _, c := range g.Cards {
		for code := range c.warnings {
			warned[code]++
		}
	}
	for _, c := range g.Cards {
		if unitsAgreed && c.device.ComputeUnits < units {
			c.find(remark, "it has fewer compute units than its peers: %d, where they have %d",
				c.device.ComputeUnits, units)
		}
		if driverAgreed && c.device.DriverVersion != driver {
			c.find(remark, "it has another driver version than its peers: %s, where they have %s",
				c.device.DriverVersion, driver)
		}
		for _, code := range slices.Sorted(maps.Keys(c.warnings)) {
			if g.mostHave(warned[code]) {
				c.worsen(remark, "it has the warning "+string(code))
			} else {
				c.find(remark, "warning: %s", c.warnings[code])
			}
		}
	}
	if !driverAgreed {
		g.Notes = append(g.Notes, "no driver version is on most of its cards")
	}
	for _, code := range slices.Sorted(maps.Keys(warned)) {
		if g.mostHave(warned[code]) {
			g.Notes = append(g.Notes, fmt.Sprintf("%d of its cards have the warning %s", warned[code], code))
		}
	}
}

func (g *Group) mostHave(cards int) bool { return cards > 1 && 2*cards > g.Size }

// modeOf returns the commonest value, and whether at least half have it. A tie goes to the larger value,
// because a fault removes cards or compute units and never adds any.
func modeOf[T any, V cmp.Ordered](all []T, value func(T) V) (usual V, agreed bool) {
	counts := map[V]int{}
	for _, one := range all {
		counts[value(one)]++
	}
	usual = slices.MaxFunc(slices.Collect(maps.Keys(counts)), func(a, b V) int {
		return cmp.Or(counts[a]-counts[b], cmp.Compare(a, b))
	})
	return usual, 2*counts[usual] >= len(all)
}
