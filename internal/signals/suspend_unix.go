//go:build unix

package signals

import (
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// followers holds the leaders of the process groups that stop and continue with this process.
var followers = struct {
	sync.Mutex
	leaders map[int]bool
	stopped bool
}{leaders: map[int]bool{}}

// SuspendTogether makes Ctrl-Z stop a child's process group too, since the terminal's signal does not reach that group.
func SuspendTogether(leader int) (forget func()) {
	handleJobControl()
	followers.Lock()
	defer followers.Unlock()
	if followers.leaders[leader] = true; followers.stopped {
		_ = syscall.Kill(-leader, syscall.SIGSTOP)
	}
	return func() {
		followers.Lock()
		defer followers.Unlock()
		delete(followers.leaders, leader)
	}
}

var handleJobControl = sync.OnceFunc(func() {
	received := make(chan os.Signal, 8)
	signal.Notify(received, syscall.SIGCONT)
	// In a session's own group, as under "ssh -t" or "docker run", no shell could continue the process. The system
	// ignores Ctrl-Z there.
	session, _ := unix.Getsid(0)
	if group, _ := unix.Getpgid(0); group != session {
		signal.Notify(received, syscall.SIGTSTP)
	}
	go func() {
		for s := range received {
			pauses.Add(1)
			if s == syscall.SIGCONT {
				passOn(syscall.SIGCONT)
			} else if passOn(syscall.SIGSTOP); len(received) == 0 {
				// Go cannot give SIGTSTP its default action back.
				_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
			}
		}
	}()
})

func passOn(s syscall.Signal) {
	followers.Lock()
	defer followers.Unlock()
	followers.stopped = s == syscall.SIGSTOP
	for leader := range followers.leaders {
		_ = syscall.Kill(-leader, s)
	}
}
