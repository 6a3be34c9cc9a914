package slurm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailingScontrolIsNoFaultOfTheHostList(t *testing.T) {
	const unconfigured = "scontrol cannot find or read Slurm's configuration: run suite on a login node"
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	mock := "#!/bin/sh\necho \"$COMPLAINT\" >&2\nexit 1\n"
	if err := os.WriteFile(filepath.Join(folder, "scontrol"), []byte(mock), 0o755); err != nil {
		t.Fatal(err)
	}
	for complaint, want := range map[string]string{
		"scontrol: error: fetch_config: DNS SRV lookup failed\n" +
			"scontrol: fatal: Could not establish a configuration source": unconfigured,
		"scontrol: error: s_p_parse_file: unable to read \"slurm.conf\": Permission denied\n" +
			"scontrol: fatal: Unable to process configuration file": unconfigured,
		"scontrol: error: Invalid user": "scontrol: Invalid user",
		"":                              "scontrol: exit status 1",
	} {
		t.Setenv("COMPLAINT", complaint)
		if _, err := Expand(t.Context(), "n[1-2]"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %q, want %q", complaint, err, want)
		}
	}
}
