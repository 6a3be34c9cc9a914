package capture

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/capture/blame"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"
)

// A comparison holds every launch of a capture against a reference.
type comparison struct {
	*Capture
	judge             *blame.Judge
	tested, reference record.Settings
	// runtimes has the way to the device of each kernel that was in doubt, by its key.
	runtimes map[string]Runtime
}

// compareWith must be called before the program runs.
func (c *Capture) compareWith(ctx context.Context, a *commands.App, tested, reference record.Settings) (err error) {
	c.comparison = &comparison{Capture: c, tested: tested, reference: reference, runtimes: map[string]Runtime{}}
	c.comparison.judge, err = blame.New(ctx, a, c.comparison, c.spool, reference)
	return err
}

// SettingsFor implements blame.Host.
func (c *comparison) SettingsFor(ctx context.Context, k spool.Kernel, launch *spool.Launch) *record.Settings {
	runtime, settings := c.RuntimeOf(ctx, launch), c.tested
	if c.runtimes[k.Key] = runtime; runtime.Device == "" {
		return nil
	}
	settings.Env, settings.Device = runtime.Env, runtime.Device
	return &settings
}

// start has the launches judged while the program runs. finish, which is called after the program's end, waits for
// the last ones until its own context ends.
func (c *comparison) start(ctx context.Context) (finish func(context.Context) error) {
	if c == nil {
		return func(context.Context) error { return nil }
	}
	// Ctrl-C is for the program, which may be waiting for the judge.
	judging, cancel := context.WithCancel(context.WithoutCancel(ctx))
	programEnded, done := make(chan struct{}), make(chan error, 1)
	go func() { done <- c.judge.Run(judging, programEnded) }()
	return func(ctx context.Context) error {
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		close(programEnded)
		return <-done
	}
}

// A judgedKernel is a wanted one, with what the judge found.
type judgedKernel struct {
	Kernel
	blame.Findings
}

func (k judgedKernel) unjudged() int { return int(k.Launches) - k.Judged() }

// obstacle says why some launches have no verdict, or is "".
func (k judgedKernel) obstacle() string {
	if k.unjudged() == 0 {
		return ""
	}
	return fmt.Sprintf("%d of its %d launches could not be judged: %s", k.unjudged(), k.Launches, cmp.Or(k.Obstacle, k.Refusal))
}

// conclude prints the findings on stderr, and returns the command's exit code. code is the program's.
func (c *comparison) conclude(a *commands.App, all []Kernel, code int, strict bool) error {
	var kernels []judgedKernel
	var ledger evidence.Ledger
	for _, k := range doc.Where(all, func(k Kernel) bool { return k.Wanted }) {
		judged := judgedKernel{k, c.judge.Findings(k.Key)}
		switch kernels = append(kernels, judged); {
		case judged.First != nil:
			ledger.Enter(k.Name, evidence.Failed, "")
		case k.build != nil:
			ledger.Enter(k.Name, evidence.Unproven, "it did not build")
		case judged.unjudged() > 0:
			ledger.Enter(k.Name, evidence.Unproven, "not every launch was judged")
		default:
			ledger.Enter(k.Name, evidence.Good, "")
		}
	}
	slices.SortStableFunc(kernels, func(a, b judgedKernel) int { return cmp.Compare(a.place(), b.place()) })
	if hasKernels(a, all, c.spool.Loaded()) {
		fmt.Fprintln(a.Stderr)
		// There is nowhere left to report a failure to write to stderr.
		_ = doc.WriteTerminal(a.Stderr, comparisonDocument(kernels, c.judge.Reference()))
		fmt.Fprintln(a.Stderr)
	}
	if !matchesEveryGlob(a, all, c.spool.Globs) || len(kernels) == 0 {
		ledger.Enter("the program", evidence.Unproven, "it made no launch of a kernel that was asked for")
	}
	if c.judge.OnItself {
		const reason = "the reference is the very device and runtime that the program used"
		a.Say("warning: %s, so a miscompile may be on both sides. \"suite devices\" lists the choices for --reference-device", reason)
		if c.judge.Unchanged {
			ledger.Enter("the reference", evidence.Unproven, "it is the program's own runtime with the same settings")
		} else {
			ledger.Enter("the reference", evidence.Doubtful, reason)
		}
	}
	c.advise(a, kernels)
	suggest(a, all, "see it fail", "check", Crashes, DoesNotBuild)
	if code != 0 && ledger.Verdict() != evidence.Failed {
		return commands.ExitCode(code)
	}
	return a.Verdict(&ledger, strict, "")
}

// advise prints the next steps for the first launch that differs.
func (c *comparison) advise(a *commands.App, kernels []judgedKernel) {
	if len(kernels) == 0 || kernels[0].First == nil || kernels[0].First.Folder == "" {
		return
	}
	folder, runtime := kernels[0].First.Folder, c.runtimes[kernels[0].Key]
	a.Say(privacyAdvice)
	a.Say("see it fail: %s", runtime.command("check", folder))
	words := []string{"--reduce"}
	for _, pair := range c.reference.Env {
		words = append(words, "--reference-env", pair)
	}
	if c.reference.Device != "" {
		words = append(words, "--reference-device", c.reference.Device)
	}
	a.Say("make it small: %s %s -o DIR", runtime.command("export", folder), shell.Join(words...))
}
