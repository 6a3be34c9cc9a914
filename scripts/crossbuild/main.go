// Command crossbuild is the program behind scripts/vendor-compilers. It has "suite export --kernels" plan cases
// for imitated cards, and builds each distinct program once with the compiler of the card's maker.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"clsuite/internal/imitate"
	"clsuite/internal/suggest"

	"github.com/spf13/pflag"
)

const usage = `Usage: scripts/vendor-compilers [FLAGS] NAME|DIR...|--all [-- FLAGS OF "suite export"]

Builds each case's kernels as they are planned for a card, with the compiler of the card's maker. Nothing runs.
The exit code is 1 if a program does not build, or a kernel that is launched spills or uses scratch memory.

`

// A card is an imitated device with its maker's compiler.
type card struct {
	imitate.Card
	compile compiler
}

var cards = map[string]card{
	"iris-xe": {imitate.IrisXe, compileForIntel},
	"arc":     {imitate.ArcA770, compileForIntel},
	"mi210":   {imitate.InstinctMI210, compileForAMD},
	"rx6800":  {imitate.RadeonRX6800, compileForAMD},
}

type options struct {
	suite           string
	cards, datasets []string
	// selection is handed to "suite export".
	selection []string
	maySpill  []string
	verbose   bool
}

var errFailed = errors.New("the check has failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case interrupted:
		os.Exit(130)
	case errors.Is(err, errFailed):
		os.Exit(1)
	case err != nil && !errors.Is(err, pflag.ErrHelp):
		fmt.Fprintln(os.Stderr, "vendor-compilers:", err)
		os.Exit(2)
	}
}

func parse(args []string) (o options, err error) {
	known := []string{"iris-xe", "arc", "mi210", "rx6800"}
	set := pflag.NewFlagSet("vendor-compilers", pflag.ContinueOnError)
	set.Usage = func() { fmt.Print(usage, set.FlagUsages()) }
	all := set.Bool("all", false, "take every benchmark")
	variant := set.String("variant", "", "a `LIST` of variants (default: the one that a GPU runs)")
	set.StringSliceVar(&o.cards, "card", known, "a `LIST` of cards")
	set.StringSliceVar(&o.datasets, "dataset", nil, "a `LIST` of datasets, such as default,large")
	set.StringSliceVar(&o.maySpill, "may-spill", nil, "a `LIST` of benchmarks and variants whose spills are only reported")
	set.BoolVarP(&o.verbose, "verbose", "v", false, "also list the programs that are clean")
	set.StringVar(&o.suite, "suite", "suite", "the `BINARY` that plans the cases")
	set.Lookup("suite").DefValue = "a new build"
	if err := set.Parse(args); err != nil {
		return o, err
	}
	if o.selection = set.Args(); *all {
		o.selection = append(o.selection, "--all")
	}
	if *variant != "" {
		o.selection = append(o.selection, "--variant="+*variant)
	}
	if len(o.datasets) == 0 {
		o.datasets = []string{""}
	}
	if len(o.cards) == 0 {
		return o, errors.New("--card needs one of " + strings.Join(known, ", "))
	}
	for _, name := range o.cards {
		if !slices.Contains(known, name) {
			return o, suggest.Unknown("card", name, known)
		}
	}
	return o, nil
}

func run(ctx context.Context, args []string, out io.Writer) error {
	o, err := parse(args)
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "clsuite-crossbuild-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	programs, err := plan(ctx, o, work, out)
	if err != nil {
		return err
	}
	if err := compileAll(ctx, programs); err != nil {
		return err
	}
	if !report(out, o, programs) {
		return errFailed
	}
	return nil
}
