package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/doc"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// Command returns "suite capture".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture [--kernel GLOB] -o DIR -- PROGRAM [ARG]...",
		Short: "Turn the kernels of any OpenCL program into checked benchmarks",
		Long: "Run a program, record its OpenCL calls, and write a benchmark folder for each of its kernels. The expected outputs are\n" +
			"what the program got. Its input, output and exit code are passed on, and the list of kernels goes to stderr.\n" +
			"The folders hold the program's source and data.\n\n" +
			"With --reference-env or --reference-device, replay every launch on that reference, and name the first that differs.\n" +
			"Only the kernels that differ get a folder, which expects the reference's outputs. The exit code is then 1.",
		Example: `  suite capture -o kernels -- python3 script.py && suite run kernels/*
  suite capture --kernel 'Xgemm*' --launch 3 -o gemm -- ./solver input.dat
  suite capture --reference-env OCL_ICD_VENDORS=good/ -o blame -- ./solver input.dat`,
	}
	o, set := flags.Defaults(), cmd.Flags()
	o.Settings.NoSamples, o.Settings.Rounds = true, 1
	var settings spool.Settings
	set.SetInterspersed(false)
	set.StringVarP(&o.Output, "output", "o", "", "write the benchmarks' folders into `DIR`")
	set.StringArrayVar(&settings.Globs, "kernel", nil, "capture only the kernels whose name matches `GLOB` (repeatable)")
	var launch int
	flags.IntVar(set, &launch, "launch", "capture each kernel's launch number `N`, from 1 (default: a typical one)")
	maxBytes := set.String("max-bytes", "1GiB", "record at most `SIZE` in all")
	flags.DurationVar(set, &o.Settings.Timeout, "timeout", "the time limit of one replay")
	set.BoolVar(&o.Strict, "strict", false, "exit with 4 if the program succeeds, and a kernel is not captured or does not pass")
	o.Register(set, flags.Referring)
	cmd.RunE = func(cmd *cobra.Command, command []string) (err error) {
		settings.Launch = uint64(launch)
		settings.MaxBytes, err = humanize.ParseBytes(*maxBytes)
		switch {
		case err != nil || settings.MaxBytes == 0:
			return fmt.Errorf("--max-bytes is %q, not a size such as 500MB or 8GiB", *maxBytes)
		case len(command) == 0 || o.Output == "":
			return errors.New("name a folder and a program: suite capture -o DIR -- PROGRAM [ARG]…")
		case set.Changed("launch") && launch < 1:
			return errors.New("--launch counts from 1")
		case set.Changed("launch") && o.Gave(flags.Referring):
			return errors.New("with a reference, every launch is replayed: leave --launch out")
		}
		for _, glob := range settings.Globs {
			if _, err := path.Match(glob, ""); err != nil || strings.TrimSpace(glob) == "" {
				return fmt.Errorf("--kernel %q is no name or pattern, such as 'blur*'", glob)
			}
		}
		return capture(cmd.Context(), a, o, settings, command)
	}
	return cmd
}

func capture(ctx context.Context, a *commands.App, o *flags.Options, settings spool.Settings, command []string) error {
	request, err := o.Request(nil)
	if err != nil {
		return err
	}
	reference, err := o.Reference(request.Settings)
	if err != nil {
		return err
	}
	request.Settings.ReferenceDevice = ""
	program := exec.Command(command[0], command[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, a.Stdout, a.Stderr
	if wrapped, ok := a.Stdout.(interface{ Unwrap() io.Writer }); ok {
		// The program must get the file itself, in which it may seek.
		program.Stdout = wrapped.Unwrap()
	}
	c, err := Begin(ctx, o.Output, settings)
	if err != nil {
		return err
	}
	defer c.Close()
	if reference != nil {
		if err := c.compareWith(ctx, a, request.Settings, *reference); err != nil {
			return err
		}
	}
	finishJudging := c.comparison.start(ctx)
	code, runErr := c.Run(program)
	ctx, stop := untilNextSignal(ctx)
	defer stop()
	if err := finishJudging(ctx); runErr != nil {
		return fmt.Errorf("cannot run the program: %w", runErr)
	} else if err != nil {
		return fmt.Errorf("cannot judge the launches: %w", err)
	}
	kernels, err := c.Collect(ctx, a, request.Settings)
	if err != nil {
		return err
	}
	if c.comparison != nil {
		return c.comparison.conclude(a, kernels, code, o.Strict)
	}
	complete := showCapture(a, kernels, settings.Globs, c.spool.Loaded())
	switch {
	case code != 0:
		return commands.ExitCode(code)
	case o.Strict && !complete, !slices.ContainsFunc(kernels, Kernel.hasLaunchFolder):
		return commands.ExitUnproven
	}
	return nil
}

const privacyAdvice = "the folders hold the program's source and data: look at them before you share them"

// hasKernels says why there are none, if that is so.
func hasKernels(a *commands.App, kernels []Kernel, loaded bool) bool {
	switch {
	case !loaded:
		a.Say("nothing is captured: no process was seen to call OpenCL. The program does not use OpenCL, " +
			"drops LD_PRELOAD from its environment, or has the OpenCL loader linked in statically")
		return false
	case len(kernels) == 0:
		a.Say("nothing is captured: the program launched no kernel, perhaps because it found no device that suits it")
		return false
	}
	return true
}

// matchesEveryGlob warns of each --kernel that names none of the kernels.
func matchesEveryGlob(a *commands.App, kernels []Kernel, globs []string) bool {
	complete := true
	for _, glob := range globs {
		if !slices.ContainsFunc(kernels, func(k Kernel) bool { return k.matches(glob) }) {
			a.Say("warning: no kernel matches --kernel %q", glob)
			complete = false
		}
	}
	return complete
}

// showCapture prints on stderr, since stdout is the program's. It reports whether all that was asked for passes.
func showCapture(a *commands.App, kernels []Kernel, globs []string, loaded bool) (complete bool) {
	if !hasKernels(a, kernels, loaded) {
		return false
	}
	fmt.Fprintln(a.Stderr)
	// There is nowhere left to report a failure to write to stderr.
	_ = doc.WriteTerminal(a.Stderr, document(kernels))
	complete = true
	for _, k := range kernels {
		complete = complete && (!k.Wanted || k.Status == Captured)
	}
	fmt.Fprintln(a.Stderr)
	complete = matchesEveryGlob(a, kernels, globs) && complete
	if slices.ContainsFunc(kernels, func(k Kernel) bool { return k.Folder != "" }) {
		a.Say(privacyAdvice)
	}
	if !slices.ContainsFunc(kernels, Kernel.hasLaunchFolder) {
		a.Say("no launch is captured")
	}
	suggest(a, kernels, "try it", "run", Captured)
	suggest(a, kernels, "see it fail", "check", Crashes, DoesNotBuild)
	return complete
}

// suggest prints a command for the first few folders that have one of the statuses, and that ran on one device.
func suggest(a *commands.App, kernels []Kernel, purpose, command string, statuses ...Status) {
	const mostNamed = 4
	var folders []string
	var runtime Runtime
	for _, k := range kernels {
		if slices.Contains(statuses, k.Status) && (folders == nil || k.Runtime.command(command) == runtime.command(command)) {
			folders, runtime = append(folders, k.Folder), k.Runtime
		}
	}
	if folders != nil {
		a.Say("%s: %s", purpose, runtime.command(command, folders[:min(len(folders), mostNamed)]...))
	}
}
