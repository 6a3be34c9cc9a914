package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/internal/signals"
)

// Run runs the program to its end, and returns its exit code as a shell would. Signals that would end
// this process go to the program, so that what it has launched can still be collected.
func (c *Capture) Run(cmd *exec.Cmd) (code int, err error) {
	cmd.Env = c.environment()
	defer c.spool.ServeHeaders(folder.ReadHeaders)()
	defer func() { c.ending.code, c.ending.at = code, time.Now() }()
	received := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		// Under nohup the program must inherit that.
		if !signal.Ignored(s) {
			signal.Notify(received, s)
		}
	}
	defer close(received)
	defer signal.Stop(received)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		for s := range received {
			c.ending.interrupted.Store(true)
			if fromKeys := s == os.Interrupt || s == syscall.SIGQUIT; !fromKeys || !inForeground() {
				_ = cmd.Process.Signal(s)
			}
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// preload returns the layer's path for LD_PRELOAD, which has no way to quote its separators.
func (c *Capture) preload() string {
	if strings.ContainsAny(c.library.Name(), ": ") {
		return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), c.library.Fd())
	}
	return c.library.Name()
}

// environment returns the program's, which loads the layer.
func (c *Capture) environment() []string {
	prepend := func(name, value string) string {
		return strings.TrimSuffix(name+"="+value+":"+os.Getenv(name), ":")
	}
	return slices.Concat(withoutKernelCaches, os.Environ(), c.spool.Env(), []string{
		prepend("LD_PRELOAD", c.preload()),
		// AddressSanitizer refuses to start behind a preloaded library, although the layer replaces none of its functions.
		prepend("ASAN_OPTIONS", "verify_asan_link_order=0"),
	})
}

// untilNextSignal returns the context for the replays. Ctrl-C is how many programs end, so only the next one stops
// them. Any other signal that has cancelled ctx does so at once.
func untilNextSignal(ctx context.Context) (context.Context, func()) {
	replays, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		if !errors.Is(context.Cause(ctx), signals.ErrInterrupt) {
			cancel()
		}
	})
	return signals.Notify(replays)
}
