package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
)

// An auto-tuner may try thousands of programs that do not build.
const mostFailedBuilds = 20

// An ending is how and when the program ended.
type ending struct {
	code        int
	at          time.Time
	interrupted atomic.Bool
}

// crashed reports whether a signal that the user did not send ended the program, or a child whose code it passed on.
func (e *ending) crashed() bool { return e.code > 128 && !e.interrupted.Load() }

// mayHaveFailed reports whether the launch or the build that left a file in the spool may have crashed or hung.
// After Ctrl-C, one that had only just begun has done neither.
func (e *ending) mayHaveFailed(file string) bool {
	const hung = 10 * time.Second
	info, err := os.Stat(file)
	return err == nil && (!e.interrupted.Load() || e.at.Sub(info.ModTime()) > hung)
}

var errInnocent = errors.New("the program ended while it ran")

// collectCrash writes the folder of a launch that did not finish.
func (c *Capture) collectCrash(ctx context.Context, k *Kernel, dir string, r replay) error {
	launch, err := spool.Kernel{Name: k.Name, File: k.Running}.Read()
	if err != nil {
		return err
	}
	if r.Folder, err = folder.NewCrash(dir, k.Kernel, launch); err != nil {
		return err
	}
	replayed, err := c.replayFailure(ctx, k, &r)
	switch {
	case err != nil:
		return err
	case replayed == nil:
		r.say("launch %d did not finish", launch.Launch)
	case replayed.Status != record.Pass:
		r.say("launch %d did not finish, and its replay gives %s: %s", launch.Launch, replayed.Status, record.FirstLine(replayed.Message))
	case !c.ending.crashed():
		return errInnocent
	default:
		r.say("the program died while launch %d ran, but its replay does not crash: the cause may lie elsewhere in the program", launch.Launch)
	}
	k.Status, k.Launch, k.Messages = Crashes, launch.Launch, r.messages
	return nil
}

// replayFailure saves a folder and checks it once. It returns no case if that is interrupted.
func (c *Capture) replayFailure(ctx context.Context, k *Kernel, r *replay) (*record.Case, error) {
	k.Runtime = r.moveTo(c.RuntimeOf(ctx, r.Launch))
	replayed, err := r.round(ctx, "", 0)
	if ctx.Err() != nil {
		return nil, r.Save()
	}
	return replayed, err
}

// failedBuilds returns an entry for each wanted program that did not build, named after its kernel if it has just one.
func (c *Capture) failedBuilds() (entries []Kernel) {
	for _, build := range c.spool.FailedBuilds() {
		if build.Unfinished && !c.ending.mayHaveFailed(build.File) {
			continue
		}
		k := Kernel{Kernel: spool.Kernel{Name: "program", Wanted: true}, build: &build}
		if program, err := spool.ReadProgram(build.File); err == nil {
			for _, unit := range program.Units {
				for _, kernel := range clsource.Signatures(clsource.Words(unit.Source)) {
					k.declared = append(k.declared, kernel.Name)
				}
			}
		}
		if len(k.declared) == 1 {
			k.Name = k.declared[0]
		}
		if globs := c.spool.Globs; globs == nil || k.declared == nil || slices.ContainsFunc(globs, k.matches) {
			entries = append(entries, k)
		}
	}
	return entries
}

// collectBuild writes the folder of a program that did not build.
func (c *Capture) collectBuild(ctx context.Context, k *Kernel, dir string, r replay) error {
	program, err := spool.ReadProgram(k.build.File)
	if err != nil {
		return err
	}
	failure := "the program did not build: " + firstError(program.Log)
	if k.build.Unfinished {
		failure = "the process ended while the program was being built"
	}
	if r.Folder, err = folder.NewFailedBuild(dir, program); err != nil {
		return fmt.Errorf("%s. It has no folder, since %w", failure, err)
	}
	r.say("%s", failure)
	replayed, err := c.replayFailure(ctx, k, &r)
	switch k.Status = DoesNotBuild; {
	case err != nil:
		return err
	case replayed == nil || replayed.Status == record.BuildError:
	case replayed.Status != record.Pass:
		r.say("its replay gives %s: %s", replayed.Status, record.FirstLine(replayed.Message))
	case k.build.Unfinished && !c.ending.crashed():
		return errInnocent
	default:
		r.say("its folder builds, so the cause is not in the source or the options")
	}
	if k.build.Unfinished {
		k.Status = Crashes
	}
	k.Messages = r.messages
	return nil
}

// firstError returns the line of a build log that names the first error.
func firstError(log string) string {
	if strings.TrimSpace(log) == "" {
		return "the compiler left no log"
	}
	for line := range strings.Lines(log) {
		if strings.Contains(strings.ToLower(line), "error") {
			return strings.TrimSpace(line)
		}
	}
	return record.FirstLine(strings.TrimSpace(log))
}
