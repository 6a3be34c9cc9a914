package fleet

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
)

// An inventory is a host's cards by their class.
type inventory map[record.Class][]*Card

// findMissingCards compares each host with the other hosts that share a model with it. So a host that has lost its only
// discrete card is matched through its integrated GPU, and a host with other models counts as another kind of node.
func (f *Fleet) findMissingCards(hosts map[string][]*Card) {
	inventories := map[string]inventory{}
	for host, cards := range hosts {
		inventories[host] = inventory{}
		for _, c := range slices.SortedFunc(slices.Values(cards), byIndex) {
			inventories[host][c.device.Class()] = append(inventories[host][c.device.Class()], c)
		}
	}
	lacks := map[string]inventory{}
	for _, g := range f.Groups {
		peers := slices.Sorted(maps.Keys(byHost(g.Cards)))
		usual := usualInventory(peers, inventories)
		for _, host := range peers {
			has, otherKind := inventories[host], false
			for class, cards := range has {
				otherKind = otherKind || usual[class] == nil && cards[0].device.Type != "cpu"
			}
			for class, cards := range usual {
				// Only some hosts may have been asked to run on their CPU.
				optional := len(has[class]) == 0 && (otherKind || cards[0].device.Type == "cpu")
				if len(has[class]) < len(cards) && !optional {
					if lacks[host] == nil {
						lacks[host] = inventory{}
					}
					lacks[host][class] = cards
				}
			}
		}
	}
	usualCards := usualInventory(slices.Sorted(maps.Keys(hosts)), inventories)
	maps.DeleteFunc(usualCards, func(_ record.Class, cards []*Card) bool { return cards[0].device.Type == "cpu" })
	for _, host := range cpuOnly(hosts) {
		if lacks[host] = usualCards; len(usualCards) == 0 {
			f.addAbsent(host, missing, "it has fewer cards than its peers: none, so only its CPU has run").
				realHost = hosts[host][0].realHost
		}
	}
	for host, classes := range lacks {
		for class, usual := range classes {
			has := inventories[host][class]
			for _, slot := range emptySlots(has, usual) {
				why := fmt.Sprintf("it has fewer cards than its peers: %d of %s, where they have %d. "+
					"It lacks their device %d", len(has), slot.Model, len(usual), slot.Index)
				c := f.addAbsent(host, missing, strings.TrimSuffix(why+", at "+slot.PCI, ", at "))
				c.Index, c.PCI, c.LackedModel, c.realHost = slot.Index, slot.PCI, slot.Model, hosts[host][0].realHost
			}
		}
	}
}

// usualInventory returns the cards that a host normally has. It covers each class of which at least half of the hosts
// have the same number of cards, and takes those cards from a host with the commonest slots.
func usualInventory(hosts []string, inventories map[string]inventory) inventory {
	usual, present := inventory{}, inventory{}
	for _, host := range hosts {
		maps.Copy(present, inventories[host])
	}
	for class := range present {
		number, agreed := modeOf(hosts, func(host string) int { return len(inventories[host][class]) })
		if !agreed || number == 0 {
			continue
		}
		var layouts []string
		example := map[string][]*Card{}
		for _, host := range hosts {
			if cards := inventories[host][class]; len(cards) == number {
				var layout strings.Builder
				for _, c := range cards {
					fmt.Fprintln(&layout, c.Index, c.PCI)
				}
				layouts, example[layout.String()] = append(layouts, layout.String()), cards
			}
		}
		commonest, _ := modeOf(layouts, func(layout string) string { return layout })
		usual[class] = example[commonest]
	}
	return usual
}

// emptySlots returns the usual cards that a host lacks. It matches by PCI address first, because the cards after a lost
// one move to a lower index.
func emptySlots(has, usual []*Card) []*Card {
	lacking := len(usual) - len(has)
	for _, alike := range []func(a, b *Card) bool{
		func(a, b *Card) bool { return a.PCI == b.PCI },
		func(a, b *Card) bool { return a.Index == b.Index },
	} {
		empty := slices.DeleteFunc(slices.Clone(usual), func(slot *Card) bool {
			return slices.ContainsFunc(has, func(c *Card) bool { return alike(c, slot) })
		})
		if len(empty) == lacking {
			return empty
		}
	}
	return usual[len(has):]
}

// cpuOnly returns the few hosts that have only their CPU, to which "--device all" falls back when an OpenCL driver
// is broken. If many hosts have no card, they are taken to be another kind of node.
func cpuOnly(hosts map[string][]*Card) (without []string) {
	const fewShare = 3
	for host, cards := range hosts {
		if !slices.ContainsFunc(cards, func(c *Card) bool { return c.device.Type != "cpu" }) {
			without = append(without, host)
		}
	}
	if fewShare*len(without) > len(hosts) {
		return nil
	}
	return without
}

// findVanishedCards marks the cards that only earlier results show. A later run on a single card does not make the
// host's other cards missing, unless the other hosts ran on more cards at that time.
func findVanishedCards(hosts map[string][]*Card, listings map[string][]listing) {
	for host, cards := range hosts {
		latest := listings[host][len(listings[host])-1]
		for _, c := range cards {
			isOrReplaces := func(other *Card) bool {
				return other.identity() == c.identity() || c.PCI != "" && other.PCI == c.PCI && other.UUID != c.UUID
			}
			if c.device.Type == "cpu" || slices.ContainsFunc(latest, isOrReplaces) {
				continue
			}
			halfway, larger := c.runs[0].seen.Add(latest.seen().Sub(c.runs[0].seen)/2), 0
			for _, all := range listings {
				if other := all[len(all)-1]; len(other) > len(latest) && other.seen().After(halfway) {
					larger++
				}
			}
			const why = "it is not among the cards of its host's latest run, such as %s"
			switch sweep := len(latest) > 1 || latest[0].repeatsInFolder(); {
			case larger > 0 && 2*larger >= len(listings)-1:
				c.find(missing, why, latest[0].File)
			case sweep:
				c.find(unproven, why, latest[0].File)
			default:
				continue
			}
			c.incomplete = true
		}
	}
}

// repeatsInFolder reports whether the card has had an earlier run, and has now had one with "--device all".
func (c *Card) repeatsInFolder() bool {
	return len(c.runs) > 1 && filepath.Base(c.File) == record.FileName(c.Host, c.Index)
}
