package history

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"time"

	"clsuite/harness/internal/record"
)

// withoutCopies sorts the nights by time, and keeps each result once. A copy that was taken while its run was
// going on gives way to the fuller one.
func withoutCopies(nights []*Night) []*Night {
	nights = slices.SortedStableFunc(slices.Values(nights), func(a, b *Night) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.File, b.File))
	})
	type run struct {
		started     time.Time
		host, model string
		card        record.Card
	}
	runOf := func(n *Night) run {
		return run{n.Started.UTC(), n.host(), n.result.Device.Name, n.result.Device.Card()}
	}
	fullest := map[run]*Night{}
	for _, n := range nights {
		if other := fullest[runOf(n)]; other == nil || n.isFullerThan(other) {
			fullest[runOf(n)] = n
		}
	}
	type contents struct {
		run
		cases [sha256.Size]byte
	}
	seen := map[contents]bool{}
	return slices.DeleteFunc(nights, func(n *Night) bool {
		// Two runs can have one start where a clock stands still, so the cases must agree too.
		key := contents{runOf(n), n.hashOfCases()}
		repeated := seen[key]
		seen[key] = true
		return repeated || !n.Started.IsZero() && n.isEarlyCopyOf(fullest[key.run])
	})
}

func (n *Night) isFullerThan(other *Night) bool {
	if n.result.Unfinished != other.result.Unfinished {
		return other.result.Unfinished
	}
	progress := func(n *Night) (rounds int) {
		for _, count := range n.rounds {
			rounds += max(1, count)
		}
		return rounds
	}
	return progress(n) > progress(other)
}

// isEarlyCopyOf reports whether n is an unfinished copy of fuller. Both must have the same start and card.
func (n *Night) isEarlyCopyOf(fuller *Night) bool {
	has := fuller.ids()
	return n != fuller && n.result.Unfinished &&
		!slices.ContainsFunc(n.result.Cases, func(c *record.Case) bool { return !has[c.ID] })
}

func (n *Night) hashOfCases() (sum [sha256.Size]byte) {
	hash := sha256.New()
	fmt.Fprintln(hash, n.result.Unfinished)
	for _, c := range n.result.Cases {
		fmt.Fprintln(hash, c.ID, c.Status, c.KernelNS)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// withoutMisdated sets apart the nights whose dates cannot be right. Otherwise a pass dated far ahead would always be
// the latest night, and a failure from a clock that was reset would count as known from the start.
func withoutMisdated(nights []*Night, now time.Time) (trusted []*Night, misdated []string) {
	// Results without any date go by their names.
	if now.IsZero() || !slices.ContainsFunc(nights, func(n *Night) bool { return !n.Started.IsZero() }) {
		return nights, nil
	}
	// A date may be a day ahead, to allow for a wrong time zone, unless that result would hide the failure before it.
	limit := now.Add(oneDay)
	ahead := slices.IndexFunc(nights, func(n *Night) bool { return n.Started.After(now) })
	if ahead > 0 && nights[ahead-1].result.Tally().Failed > 0 {
		limit = now
	}
	// There was no OpenCL before this year.
	const firstYear = 2008
	impossible := func(n *Night) bool { return n.Started.Year() < firstYear || n.Started.After(limit) }
	possible := slices.DeleteFunc(slices.Clone(nights), impossible)
	for _, n := range nights {
		if impossible(n) || n.isNamedAfterAYearLater(possible[len(possible)-1]) {
			misdated = append(misdated, n.File)
		} else {
			trusted = append(trusted, n)
		}
	}
	if trusted == nil {
		return nights, misdated
	}
	return trusted, misdated
}

// isNamedAfterAYearLater reports whether n's file has a higher number than the latest result's, although its date is
// over a year earlier. That finds a clock that was reset to a plausible date.
func (n *Night) isNamedAfterAYearLater(latest *Night) bool {
	if latest.Started.Sub(n.Started) <= year {
		return false
	}
	order, alike := CompareNames(n.File, latest.File)
	return alike && order > 0
}

var number = regexp.MustCompile(`\d+`)

// CompareNames orders two paths by the numbers in them. It reports false if they differ in more than those.
func CompareNames(a, b string) (order int, alike bool) {
	byValue := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	order = slices.CompareFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), byValue)
	return order, number.ReplaceAllString(a, "0") == number.ReplaceAllString(b, "0")
}
