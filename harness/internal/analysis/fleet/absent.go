package fleet

import (
	"cmp"
	"path/filepath"
	"strings"

	"clsuite/harness/internal/record"
)

// addAbsent adds an entry for a host, or a card of it, that has no result.
func (f *Fleet) addAbsent(host string, g grade, why string) *Card {
	c := &Card{Host: host, Index: -1, Verdict: OK, Cases: []SlowCase{}, realHost: host != "", incomplete: true}
	c.find(g, "%s", why)
	f.Cards = append(f.Cards, c)
	return c
}

func byHost(cards []*Card) map[string][]*Card {
	hosts := map[string][]*Card{}
	for _, c := range cards {
		hosts[c.Host] = append(hosts[c.Host], c)
	}
	return hosts
}

// gradeOf returns the grade of a node that is in this state and lacks results.
func gradeOf(node record.Node) grade {
	switch node.State {
	case record.NodePending, record.NodeRunning, record.NodeUnmeasured:
		return unmeasured
	}
	return missing
}

// findAbsentNodes marks the nodes of the rosters that have no result, and the runs that were cut short.
func (f *Fleet) findAbsentNodes(hosts map[string][]*Card, rosters []*record.Roster) {
	jobs, listed := map[*run]record.Node{}, map[record.Node]bool{}
	for _, roster := range rosters {
		for _, node := range roster.Nodes {
			answered := false
			for _, c := range hosts[node.Name] {
				for _, r := range c.runs {
					if r.answers(roster) {
						answered, jobs[r] = true, node
					}
				}
			}
			if !answered && !listed[node] {
				why := cmp.Or(node.Reason, "it has no result")
				if node.Reason == "" && gradeOf(node) == unmeasured {
					why = "its job has not ended yet"
				}
				f.addAbsent(node.Name, gradeOf(node), why).realHost = node.State != record.NodeUnknown
				listed[node] = true
			}
		}
	}
	for _, cards := range hosts {
		for _, c := range cards {
			repeated := map[record.Operation]bool{}
			for _, r := range c.runs {
				if r.unfinished != "" && !repeated[r.operation] {
					c.incomplete = true
					c.find(gradeOf(jobs[r]), "%s", strings.TrimSuffix(r.unfinished+c.in(r)+": "+jobs[r].Reason, ": "))
				}
				repeated[r.operation] = true
			}
		}
	}
}

// answers reports whether the result belongs to a roster's command. A result outside the roster's folder must also be
// newer than the roster.
func (r *run) answers(roster *record.Roster) bool {
	beside := filepath.Dir(r.file) == filepath.Clean(roster.Folder)
	return roster.Asks(r.operation) && (beside || !r.seen.Before(roster.Started))
}

// findUnread marks the files that should have been results, and the folders that may hold some.
func (f *Fleet) findUnread(files []record.Unread) {
	var known []string
	for _, c := range f.Cards {
		if c.realHost {
			known = append(known, c.Host)
		}
	}
	hostOf := record.HostFinder(known)
	for _, file := range files {
		if file.OutOfReach() {
			f.addAbsent("", unproven, file.Err.Error()).File = file.Path
		} else if file.Damaged() {
			f.addAbsent(hostOf(file), missing, file.Err.Error()).File = file.Path
		}
	}
}
