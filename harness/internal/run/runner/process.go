package runner

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/protocol"
)

const (
	// Oclgrind's reports need all of keptStderr. A crash's message quotes only the start.
	keptStderr   = 1 << 20
	quotedStderr = 8 << 10
	longestReply = 16 << 20
	// pipeGrace bounds the wait for a worker's own children to let go of its pipes.
	pipeGrace = time.Second
	// killGrace bounds the wait for a killed worker, which a hung driver can keep from ending.
	killGrace = 5 * time.Second
	// exitGrace is how long a worker that has replied gets to end, before the next one starts.
	exitGrace = 300 * time.Millisecond
	// signalGrace is how long this process waits for a signal that has already reached its worker.
	signalGrace = 500 * time.Millisecond
)

var errTimeout = errors.New("the worker ran out of time")

// An answer is what came back from a worker process.
type answer struct {
	protocol.Reply
	stderr string
}

// A crash is a worker's ending without a reply.
type crash struct{ how, stderr string }

func (c crash) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the worker ended with %s\n%s", c.how, c.stderr))
}

// ask starts a worker for one request: the program at that path, or this one if it is "". Its error
// is errTimeout, a crash, ctx's error, or a failure to start.
func ask(ctx context.Context, program string, request protocol.Request, env []string, timeout time.Duration, pipes ...*os.File) (answer, error) {
	executable, err := os.Executable()
	if err != nil {
		return answer{}, err
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request.Marker = rand.Text()
	stdout, stderr := &afterMarker{marker: []byte(request.Marker), reply: make(chan protocol.Reply, 1)}, &head{}
	cmd := exec.CommandContext(limited, cmp.Or(program, executable), protocol.Command)
	// The last setting of a variable holds, so the user can turn pinning off.
	cmd.Env = slices.Concat(pinning(), os.Environ(), env)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles, cmd.WaitDelay = stdout, stderr, pipes, pipeGrace
	isolate(cmd)
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if limited.Err() != nil && err != nil {
		return answer{}, cmp.Or(ctx.Err(), errTimeout)
	}
	if err != nil {
		return answer{}, fmt.Errorf("starting a worker: %w", err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		// If either call fails, there is no reply, and that is reported below.
		_ = json.NewEncoder(stdin).Encode(request)
		_ = cmd.Wait()
	}()
	// A worker's idle threads can hold up its end for seconds on a full machine.
	var replied <-chan protocol.Reply
	if request.Round != nil && request.Round.KeepAwake {
		replied = stdout.reply
	}
	select {
	case <-ended:
	case reply := <-replied:
		closesWithin(ended, exitGrace)
		return answer{Reply: reply}, nil
	case <-limited.Done():
		if !closesWithin(ended, killGrace) {
			return answer{}, cmp.Or(ctx.Err(), errTimeout)
		}
	}
	// A job scheduler signals every process at once. That is an interruption, and no crash.
	if wasAskedToEnd(cmd.ProcessState) {
		closesWithin(ctx.Done(), signalGrace)
	}

	got := answer{stderr: strings.ToValidUTF8(strings.TrimSpace(stderr.String()), "")}
	switch {
	case stdout.found && json.NewDecoder(bytes.NewReader(stdout.kept)).Decode(&got.Reply) == nil:
		return got, nil
	case ctx.Err() != nil:
		return got, ctx.Err()
	case limited.Err() != nil:
		return got, errTimeout
	}
	return got, crash{howItEnded(cmd.ProcessState), withoutStacks(fmt.Sprintf("%.*s", quotedStderr, got.stderr))}
}

func closesWithin(channel <-chan struct{}, limit time.Duration) bool {
	select {
	case <-channel:
		return true
	case <-time.After(limit):
		return false
	}
}

// withoutStacks drops the goroutine dump that Go prints for a fault in foreign code.
func withoutStacks(stderr string) string {
	if strings.HasPrefix(stderr, "panic:") {
		return stderr
	}
	before, _, _ := strings.Cut(stderr, "\ngoroutine ")
	return before
}
