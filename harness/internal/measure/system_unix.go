//go:build unix

package measure

import (
	"os"
	"regexp"
	"strings"
)

var prettyName = regexp.MustCompile(`(?m)^PRETTY_NAME=["']?([^"'\n]*)`)

// systemName gives the distribution and the kernel on Linux, and "" elsewhere.
func systemName() string {
	var parts []string
	release, _ := os.ReadFile("/etc/os-release")
	if found := prettyName.FindSubmatch(release); found != nil {
		parts = append(parts, string(found[1]))
	}
	if kernel, err := os.ReadFile("/proc/sys/kernel/osrelease"); err == nil {
		parts = append(parts, "kernel "+strings.TrimSpace(string(kernel)))
	}
	return strings.Join(parts, ", ")
}
