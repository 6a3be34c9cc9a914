package runner

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
)

// pinning is the environment that gives each of PoCL's threads a core of its own. Without it, Linux
// often wakes two of them on one core, and a short kernel takes up to twice as long by chance.
//
// PoCL pins thread i to core i whatever the process is allowed, so a confined process goes without.
var pinning = sync.OnceValue(func() []string {
	online, _ := os.ReadFile("/sys/devices/system/cpu/online")
	if strings.TrimSpace(string(online)) != fmt.Sprintf("0-%d", runtime.NumCPU()-1) {
		return nil
	}
	return []string{"POCL_AFFINITY=1"}
})
