package measure

import (
	"context"
	"crypto/rand"
	"os"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/fileio/noexec"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

// emptyCache makes a folder from which PoCL can load what it compiles.
func emptyCache() (string, error) {
	const pattern = "clsuite-compile-"
	if root, err := cache.Root(); err == nil && noexec.Mounted(os.TempDir()) && os.MkdirAll(root, 0o777) == nil {
		return os.MkdirTemp(root, pattern)
	}
	return os.MkdirTemp("", pattern)
}

// timeCompilation adds the compile time to the case's latest round, if the run asks for it. That takes a
// worker of its own, so that the samples are the same as in any run.
func (t *Task) timeCompilation(ctx context.Context, crew *Crew) error {
	settings, c := t.run.header.Settings, t.Record
	if !settings.Compile || c.Status != record.Pass || len(c.Rounds) == 0 {
		return nil
	}
	crew.Dismiss()
	defer signals.Hold()()
	folder, err := emptyCache()
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	w := t.Worker()
	w.Env = append(w.Env, withoutCaches(folder)...)
	// A new define defeats any other runtime's cache that is keyed by the build options.
	w.Settings.BuildOpts += " -DSUITE_UNCACHED_" + rand.Text()
	paused := signals.WatchForPause()
	switch got := superviseRound(ctx, new(seat), w, protocol.Compile{}); {
	case got.Err != nil:
		return t.blame(got.Err)
	case got.Status != record.Pass:
		t.end(got.Status, "when built without the runtime's cache: "+got.Message)
	case t.retakes(paused()):
		return t.timeCompilation(ctx, crew)
	default:
		round := &c.Rounds[len(c.Rounds)-1]
		round.BuildNS, round.FirstLaunchNS = got.Reply.BuildNS, got.Reply.FirstLaunchNS
		round.CompileNS = round.BuildNS + round.FirstLaunchNS
		c.Summarise()
	}
	return nil
}
