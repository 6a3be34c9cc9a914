package slurm

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MostNodes bounds a host list.
const MostNodes = 100_000

var (
	hostName = regexp.MustCompile(`^\w[\w.-]*$`)
	// A term of a host list ends at a comma or a space outside brackets.
	term     = regexp.MustCompile(`(?:\[[^\]]*\]|[^,\s])+`)
	brackets = regexp.MustCompile(`\[([^\]]*)\]`)
)

// IsHostName reports whether a name can stand in a host list, and for one host only.
func IsHostName(name string) bool { return hostName.MatchString(name) }

// countNodes counts a host list's names without writing them out. What is no range counts once, and is left for
// scontrol to refuse.
func countNodes(list string) (total float64) {
	for _, text := range term.FindAllString(list, -1) {
		product := 1.0
		for _, ranges := range brackets.FindAllStringSubmatch(text, -1) {
			sum := 0.0
			for part := range strings.SplitSeq(ranges[1], ",") {
				from, to, _ := strings.Cut(part, "-")
				low, _ := strconv.ParseUint(strings.TrimSpace(from), 10, 64)
				high, _ := strconv.ParseUint(strings.TrimSpace(to), 10, 64)
				sum += float64(max(low, high)-low) + 1
			}
			product *= sum
		}
		total += product
	}
	return total
}

// Expand returns the names in a host list such as n[1-4,7], each once.
func Expand(ctx context.Context, list string) (names []string, err error) {
	if count := countNodes(list); count > MostNodes {
		return nil, fmt.Errorf("--nodes: %q has %.0f nodes, past the limit of %d", list, count, MostNodes)
	}
	lines, err := call(ctx, "scontrol", "--", "show", "hostnames", list)
	if err != nil {
		return nil, err
	}
	// scontrol exits with 0 on a list that it cannot read.
	if len(lines) == 0 || slices.ContainsFunc(lines, func(name string) bool { return !IsHostName(name) }) {
		return nil, fmt.Errorf("--nodes: %q is not a host list such as 'n[1-64]' or n1,n2", list)
	}
	seen := map[string]bool{}
	for _, name := range lines {
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return names, nil
}
