package main

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"clsuite/internal/imitate"
)

// A compiler builds a program, and fills in its outcome. Its error is for a compiler that is missing or whose
// output cannot be read, and not for a program that is at fault.
type compiler func(ctx context.Context, p *program, card imitate.Card) error

// An outcome is what a compiler made of a program.
type outcome struct {
	// failure is the log of a program that does not build.
	failure string
	kernels map[string]kernel
	cpuTime time.Duration
}

// A kernel holds the resources that the compiler gave one.
type kernel struct {
	// spills tells how many registers are spilled, in the compiler's own unit, or is empty.
	spills string
	// scratchBytes is a work-item's private memory outside the registers, for spills and for indexed arrays.
	scratchBytes int
	// localBytes counts the local arrays that the kernel declares.
	localBytes int
}

// compileAll builds the programs on all cores.
func compileAll(ctx context.Context, programs []*program) error {
	var group sync.WaitGroup
	errs, seats := make([]error, len(programs)), make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, p := range programs {
		seats <- struct{}{}
		group.Go(func() {
			errs[i] = cards[p.card].compile(ctx, p, cards[p.card].Card)
			<-seats
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}

// build runs a compiler, and returns its log. A compiler that refuses the program, or crashes, sets p.failure.
func (p *program) build(ctx context.Context, name string, args ...string) (log string, err error) {
	command := exec.CommandContext(ctx, name, args...)
	said, err := command.CombinedOutput()
	if command.ProcessState != nil {
		p.cpuTime = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	if _, ended := errors.AsType[*exec.ExitError](err); ended && ctx.Err() == nil {
		p.failure, err = strings.TrimSpace(string(said))+"\n"+name+": "+err.Error(), nil
	}
	return string(said), err
}
