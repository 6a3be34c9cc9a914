package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clsuite/harness/internal/commands/capture/spool"
)

// recordingOn writes a launch that ran on a runtime.
func recordingOn(t *testing.T, platform, version string) string {
	const zero, one = "\x00\x00\x00\x00\x00\x00\x00\x00", "\x01\x00\x00\x00\x00\x00\x00\x00"
	var text strings.Builder
	for _, field := range [][2]string{
		{"global", one}, {"options", ""}, {"source", "k"}, {"platform", platform}, {"driver", version},
		{"argument", ""}, {"memory", zero}, {"before", "ab"},
	} {
		fmt.Fprintf(&text, "%s %d\n%s", field[0], len(field[1]), field[1])
	}
	file := filepath.Join(t.TempDir(), "launch")
	if err := os.WriteFile(file, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheOldestLaunchIsBlamedOnlyIfNoReportCanBeLate(t *testing.T) {
	const pocl, segfault = "Portable Computing Language", 139
	for _, row := range []struct {
		platform, version string
		code              int
		// othersUnfinished counts the launches of a second kernel.
		othersUnfinished uint64
		blames           bool
	}{
		{pocl, "3.1+debian", segfault, 200, true},
		{"Intel(R) OpenCL", "2026.22", segfault, 200, true},
		{pocl, "7.1", segfault, 200, false},
		{pocl, "10.0", segfault, 1, false},
		{"Intel(R) OpenCL Graphics", "22.43", segfault, 200, false},
		{pocl, "7.1", segfault, 0, true},
		{"NVIDIA CUDA", "580.1", 1, 200, true},
	} {
		var c Capture
		c.ending.code = row.code
		oldest := spool.Kernel{Name: "a", Launches: 50, Finished: 49, Oldest: 50, File: recordingOn(t, row.platform, row.version)}
		lacksReports := c.mayLackReports([]spool.Kernel{oldest, {Name: "b", Launches: 50 + row.othersUnfinished, Finished: 50}})
		got := strings.Join(c.missedLaunches(&Kernel{Kernel: oldest}, lacksReports), "\n")
		for text, wanted := range map[string]bool{
			"likeliest cause": row.blames, "--kernel a --launch 50": row.blames, "--reference-device 0": !row.blames,
		} {
			if strings.Contains(got, text) != wanted {
				t.Errorf("%+v is wrong about %q: %s", row, text, got)
			}
		}
	}
}
