package cli

import (
	"os"
	"strings"
	"unicode"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/output/terminal"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/parboil/store"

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
	show := terminal.DownloadLog
	if terminal.IsTerminal(a.stderr) {
		show = terminal.DownloadBar
	}
	opened.Progress = func(name string, size int64) (func(int64), func()) { return show(a.stderr, name, size) }
	return opened, nil
}
