package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOlderRosterTellsAnUnknownNodeFromAFailedOne(t *testing.T) {
	const older = `{"format": 1, "nodes": [
		{"name": "x1", "state": "failed", "reason": "Slurm has no node named x1"},
		{"name": "n1", "state": "failed", "reason": "the node is down: no power"}]}`
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, RosterName), []byte(older), 0o600); err != nil {
		t.Fatal(err)
	}
	roster, err := ReadRoster(folder)
	if err != nil || roster.Nodes[0].State != NodeUnknown || roster.Nodes[1].State != NodeFailed {
		t.Errorf("got %+v, %v", roster, err)
	}
}

func TestADamagedRostersErrorNamesTheFileAndTheCause(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, RosterName)
	for text, want := range map[string]string{
		" \n":                         "not a roster: it is empty",
		`{"format": 1, "nodes": [{`:   "the file is cut short",
		`[1]`:                         "not a roster: it holds other JSON",
		`n1,n2`:                       "not a roster: at byte 1: invalid character",
		`{"format": 1} {}`:            "not a roster: at byte 14: invalid character",
		`{"nodes": 3}`:                "not a roster: at /nodes: the value is no list",
		`{"nodes": ["n1"]}`:           "not a roster: at /nodes/0: the value is no object",
		`{"nodes": [{"state": 1}]}`:   "not a roster: at /nodes/0/state: the value is no string",
		`{"started": 1}`:              "not a roster: at /started: the value is no time",
		`{"format": 99, "nodes": {}}`: "has format 99, which is newer",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadRoster(folder); err == nil || !strings.HasPrefix(err.Error(), path+": "+want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
