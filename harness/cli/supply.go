package cli

import (
	"context"
	"os"
	"slices"
	"strings"
	"unicode"

	"clsuite/harness/internal/cache"
	"clsuite/harness/internal/catalogue"
	"clsuite/harness/internal/display"
	"clsuite/harness/internal/plan"
	"clsuite/harness/internal/store"

	"github.com/spf13/pflag"
)

// sourceFlags say where Parboil's sets come from.
type sourceFlags store.Sources

func (s *sourceFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&s.Mirrors, "mirror", nil, "fetch Parboil's sets from `URL`, not from the public addresses (repeatable; default: $SUITE_MIRROR)")
	flags.BoolVar(&s.Offline, "offline", false, "never connect: use only the cache and file:// mirrors")
}

func (s *sourceFlags) orEnvironment() store.Sources {
	sources := store.Sources(*s)
	if len(sources.Mirrors) == 0 {
		sources.Mirrors = strings.FieldsFunc(os.Getenv("SUITE_MIRROR"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	}
	return sources
}

func (a *app) openStore() (*store.Store, error) {
	root, err := cache.Root()
	if err != nil {
		return nil, err
	}
	opened := store.New(root, catalogue.Parboil(), a.say)
	if display.IsTerminal(a.stderr) {
		opened.Bars = display.OneLine(a.stderr)
	}
	return opened, nil
}

// supplyData fetches the sets of Parboil's that the cases need, and gives those cases their folders.
func (a *app) supplyData(ctx context.Context, sources sourceFlags, cases []plan.Case) error {
	// Workers treat the cache's faults as no error, so a mistyped limit must be caught here.
	if _, err := cache.Limit(); err != nil {
		return err
	}
	var sets []*catalogue.Set
	for _, c := range cases {
		if c.Set != nil && !slices.Contains(sets, c.Set) {
			sets = append(sets, c.Set)
		}
	}
	if len(sets) == 0 {
		return nil
	}
	cached, err := a.openStore()
	if err != nil {
		return err
	}
	for i, c := range cases {
		if c.Set != nil {
			cases[i].Folder = cached.Path(c.Set)
		}
	}
	return cached.Fetch(ctx, sets, sources.orEnvironment())
}
