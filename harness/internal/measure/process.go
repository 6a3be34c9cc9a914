package measure

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/internal/signals"
)

// A process is a worker that has been started.
type process struct {
	cmd    *exec.Cmd
	kill   func()
	marker string
	stdin  io.Closer
	stderr head
	// printed holds what the kernels print in a check.
	printed head
	// outgoing goes to stdin. A worker that reads nothing thus cannot block the parent.
	outgoing chan protocol.Message
	// messages is closed once the process has ended.
	messages chan protocol.Message
	// activity is what the worker said that it was doing when it was stopped.
	activity string
}

func start(w Worker) (*process, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	alive, kill := context.WithCancel(context.Background())
	cmd := exec.CommandContext(alive, cmp.Or(w.Program, executable), protocol.Command)
	p := &process{
		cmd: cmd, kill: kill, marker: rand.Text(),
		outgoing: make(chan protocol.Message, 8), messages: make(chan protocol.Message, 8),
	}
	// The last setting of a variable holds, so the user can turn pinning off.
	cmd.Env = withoutUnset(slices.Concat(pinning(), w.defaults, os.Environ(), w.variables()))
	cmd.Stdout = &protocol.Listener{
		Marker: p.marker, Printed: &p.printed, Heard: func(m protocol.Message) { p.messages <- m },
	}
	cmd.Stderr = &p.stderr
	// This bounds the wait for the worker's own children to let go of its pipes.
	cmd.WaitDelay = time.Second
	isolate(cmd)
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	p.stdin = stdin
	forget := signals.SuspendTogether(cmd.Process.Pid)
	go p.write(alive, protocol.NewSender(stdin))
	go func() {
		defer close(p.messages)
		defer forget()
		_ = cmd.Wait()
	}()
	return p, nil
}

// RunApart runs a tool in a process group of its own, as a worker runs. Ctrl-C then does not reach it, Ctrl-Z does,
// and the end of the command's context also ends the tool's children.
func RunApart(cmd *exec.Cmd) error {
	isolate(cmd)
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	defer signals.SuspendTogether(cmd.Process.Pid)()
	return cmd.Wait()
}

func (p *process) write(alive context.Context, send func(protocol.Message) error) {
	for {
		select {
		case message := <-p.outgoing:
			// A worker without its request ends without a reply, and the supervisor reports that.
			if send(message) != nil {
				_ = p.stdin.Close()
			}
		case <-alive.Done():
			return
		}
	}
}

// listen returns the worker's latest reply, or nil, once no further reply is expected. Time spent suspended does not
// count toward the limit.
func (p *process) listen(ctx context.Context, w Worker) (latest *protocol.Reply, overdue bool) {
	for limit, began := w.Limit, signals.Now(); signals.Since(began) < limit; {
		var renewed time.Duration
		select {
		case message := <-p.messages:
			switch message := message.(type) {
			case nil:
				return latest, false
			case protocol.Reply:
				if latest, renewed = &message, message.Pending; renewed == 0 {
					return latest, false
				}
			case protocol.Turn:
				w.link.tell(message)
			default:
				if w.Progress != nil {
					renewed = w.Progress(message)
				}
			}
		case turn := <-w.link.in:
			p.outgoing <- turn
		case <-time.After(limit - signals.Since(began)):
		case <-ctx.Done():
			return latest, false
		}
		if renewed != 0 {
			limit, began = renewed, signals.Now()
		}
	}
	return latest, true
}

// waitsForRequest reports whether a worker that stayed is still there.
func (p *process) waitsForRequest() bool {
	select {
	case <-p.messages:
		return false
	default:
		return true
	}
}

// dismiss ends a worker that has replied. It waits, since the next worker may need the memory that this one holds.
func (p *process) dismiss(keptAwake bool) {
	defer p.kill()
	if _ = p.stdin.Close(); keptAwake {
		p.endsWithin(awakeExitGrace)
	} else if !p.endsWithin(exitGrace) {
		p.kill()
		p.endsWithin(killGrace)
	}
}

// endsWithin waits for the process to end, and drops what it still sends.
func (p *process) endsWithin(limit time.Duration) bool {
	timer, stop := signals.WithTimeout(context.Background(), limit)
	defer stop()
	for {
		select {
		case message, more := <-p.messages:
			if stopped, isStopped := message.(protocol.Stopped); isStopped {
				p.activity = stopped.Activity
			} else if !more {
				return true
			}
		case <-timer.Done():
			return false
		}
	}
}

// head keeps the start of a stream, which is enough for Oclgrind's reports.
type head struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (h *head) Write(data []byte) (int, error) {
	const kept = 1 << 20
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.text.Write(data[:min(len(data), kept-h.text.Len())])
	return len(data), nil
}

// take returns what has been kept, and starts again.
func (h *head) take() string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	defer h.text.Reset()
	return strings.ToValidUTF8(strings.TrimSpace(h.text.String()), "")
}
