//go:build unix

package worker

import (
	"os"
	"syscall"
)

// prepareProcess asks Linux to end this process first when memory runs out.
func prepareProcess() { _ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) }

// abandon ends the process group that the worker leads, so also a linker that the runtime started.
func abandon() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(1)
}
