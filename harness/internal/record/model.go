package record

import (
	"regexp"
	"strings"
)

// Mesa names a device as in "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)".
var versionInName = regexp.MustCompile(`\b(LLVM|DRM) \d[^,)]*|, \d+\.\d[^,)]*`)

// ModelOf is the part of a device's name that stays the same when its software is upgraded.
func ModelOf(name string) string {
	// PoCL 4 renamed its device.
	if rest, old := strings.CutPrefix(name, "pthread-"); old {
		name = "cpu-" + rest
	}
	return versionInName.ReplaceAllString(name, "")
}
