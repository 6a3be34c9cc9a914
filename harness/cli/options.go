package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/run/runner"
	"clsuite/internal/suggest"

	"github.com/spf13/pflag"
)

const (
	// Seven rounds a side is the least with which a rank test survives correction over 30 rows.
	defaultRounds   = 7
	maxRounds       = 100_000
	defaultTimeout  = 3 * time.Minute
	defaultPatience = 300 * time.Millisecond
)

// options are the flags that the measuring commands share.
type options struct {
	selection plan.Selection
	settings  record.Settings
	defines   []string
	full      bool
	untimed   bool
	saveTo    string
	resume    string
	sources   sourceFlags

	output         string
	asJSON, strict bool
}

func newOptions() *options {
	return &options{settings: record.Settings{Rounds: defaultRounds, Timeout: defaultTimeout, Patience: defaultPatience, Cache: record.Cold}}
}

// selectionFlags choose the cases.
func (o *options) selectionFlags(flags *pflag.FlagSet) {
	s := &o.selection
	flags.BoolVar(&s.All, "all", false, "take every benchmark")
	flags.StringVar(&s.Dataset, "dataset", "", "a dataset's `NAME`, such as large or parboil-default, or the path of a folder in Parboil's layout")
	flags.StringVar(&s.Variant, "variant", s.Variant, "a variant's `NAME`, or all")
	flags.BoolVar(&o.full, "full", false, "sweep every combination of the axes")
	flags.StringArrayVar(&s.Params, "param", nil, "set or sweep a parameter, as `K=V[,V…]` (repeatable)")
	o.filterFlags(flags)
}

func (o *options) filterFlags(flags *pflag.FlagSet) {
	s := &o.selection
	flags.StringArrayVar(&s.Keep, "case", nil, "keep the cases whose id matches `GLOB` (repeatable)")
	flags.StringArrayVar(&s.Skip, "skip", nil, "drop the cases whose id matches `GLOB` (repeatable)")
}

// workerFlags say where and how the kernels are built and run.
func (o *options) workerFlags(flags *pflag.FlagSet) {
	s := &o.settings
	flags.StringVar(&s.Device, "device", "", "an index, gpu, cpu or part of a `NAME` (default: the strongest GPU, else the CPU)")
	flags.StringArrayVar(&o.defines, "define", nil, "pass `K=V` to the kernel compiler (repeatable)")
	flags.StringVar(&s.BuildOpts, "build-options", "", "pass `OPTIONS` to the kernel compiler")
	flags.StringVar(&s.Tuned, "tuned", "", "take defines from `FILE`, which \"suite tune\" wrote")
	flags.StringArrayVar(&s.Benchmarks, "benchmarks", nil, "also use the benchmark folders in `DIR`, which replace built-in ones of the same name")
	flags.DurationVar(&s.Timeout, "timeout", s.Timeout, "the time limit of one round")
	o.sources.register(flags)
}

// timingFlags say how the cases are timed.
func (o *options) timingFlags(flags *pflag.FlagSet) {
	flags.IntVar(&o.settings.Rounds, "rounds", o.settings.Rounds, "worker processes for each case")
	flags.StringVar(&o.settings.Cache, "cache", o.settings.Cache, "cold flushes the device's cache before each sample, and warm does not")
	flags.DurationVar(&o.settings.Patience, "patience", o.settings.Patience,
		"how long a round on a CPU may wait for undisturbed cores, on average; 0 also lets idle cores sleep")
}

// outputFlags say where the outcome goes.
func (o *options) outputFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.output, "output", "o", "", "write the result to `FILE`")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON, and nothing else, on stdout")
	flags.BoolVar(&o.strict, "strict", false, "exit with 4 on a warning or an unsure verdict")
}

// resolve checks the flags' values, and completes the settings and the selection from them.
func (o *options) resolve() (err error) {
	s := &o.settings
	if s.Rounds < 1 || s.Rounds > maxRounds {
		return fmt.Errorf("--rounds must be from 1 to %d", maxRounds)
	}
	if s.Timeout <= 0 {
		return errors.New("--timeout must be positive, such as 30s")
	}
	if s.Patience < 0 {
		return errors.New("--patience must be 0 or more, such as 2s")
	}
	if s.Cache, err = suggest.Match("cache mode", s.Cache, []string{record.Cold, record.Warm}); err != nil {
		return err
	}
	defines, err := plan.ParseDefines(o.defines)
	s.Defines = s.Defines.With(defines)
	o.selection.Defines = s.Defines
	if o.full {
		o.selection.Breadth = plan.Full
	}
	return err
}

// survey reads the benchmarks and picks the device.
func (a *app) survey(ctx context.Context, o *options) (*manifest.Library, record.Device, error) {
	if err := o.resolve(); err != nil {
		return nil, record.Device{}, err
	}
	library, err := manifest.Discover(a.builtin, o.settings.Benchmarks)
	if err != nil {
		return nil, record.Device{}, err
	}
	o.settings.Benchmarks = library.Roots()
	devices, err := runner.Devices(ctx, o.settings.Env)
	if err != nil {
		return nil, record.Device{}, err
	}
	device, err := runner.Choose(devices, o.settings.Device)
	return library, device, err
}

// prepare plans the run that the options describe.
func (a *app) prepare(ctx context.Context, o *options) (*runner.Run, error) {
	library, device, err := a.survey(ctx, o)
	if err != nil {
		return nil, err
	}
	cases, err := o.selection.Cases(library, device)
	if err != nil {
		return nil, err
	}
	a.warnOfShadowedFolders(o.selection, cases)
	a.warnOfIdleDefines(o.selection.Defines, cases)
	return a.newRun(ctx, o, device, cases)
}

// newRun makes planned cases ready to run, and fetches their datasets.
func (a *app) newRun(ctx context.Context, o *options, device record.Device, cases []plan.Case) (*runner.Run, error) {
	if err := a.supplyDrivers(ctx, cases); err != nil {
		return nil, err
	}
	if err := a.supplyData(ctx, o.sources, cases); err != nil {
		return nil, err
	}
	if err := a.applyTuned(&o.settings, device, cases); err != nil {
		return nil, err
	}
	run := runner.New(version(), device, o.settings, cases)
	run.Untimed = o.untimed
	if strings.TrimSpace(o.saveTo) == "" {
		return run, nil
	}
	var err error
	run.SaveTo, err = filepath.Abs(o.saveTo)
	return run, err
}
