package measure

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// isolate gives a worker its own process group, so that Ctrl-C reaches the parent alone.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	if underWine() {
		// Go preempts a goroutine by suspending its thread, which Wine does with SIGUSR1. The LLVM in the host's
		// OpenCL driver takes that signal for itself, and the worker would wait for ever.
		cmd.Env = append(cmd.Env, "GODEBUG="+lookUp(cmd.Env, "GODEBUG")+",asyncpreemptoff=1")
	}
}

func wasAskedToEnd(*os.ProcessState) bool { return false }

func wasKilled(*os.ProcessState) bool { return false }

func howItEnded(state *os.ProcessState) string {
	const firstError = 0xC0000000
	if status := windows.NTStatus(state.ExitCode()); status >= firstError {
		return fmt.Sprintf("exception %#x (%s)", uint32(status), strings.Join(strings.Fields(status.Error()), " "))
	}
	return state.String()
}
