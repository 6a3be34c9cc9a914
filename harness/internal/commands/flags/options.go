// Package flags declares the flags that the measuring commands share. One table says which commands
// take each flag, and how it is inherited from a baseline, forwarded to a fleet's nodes or refused.
package flags

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"
	"unicode"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/parboil/store"
	"clsuite/harness/internal/record"
	"clsuite/internal/suggest"

	"github.com/spf13/pflag"
)

const (
	// Seven rounds a side is the least with which a rank test survives correction over 30 rows.
	defaultRounds = 7
	// Three are the least in which a bad round is outvoted.
	quickRounds = 3
	// MaxRounds is the limit of --rounds.
	MaxRounds       = 100_000
	defaultTimeout  = 3 * time.Minute
	defaultPatience = 100 * time.Millisecond
	// A drawn seed is short enough to type. JSON tools hold numbers as doubles, which are exact up to maxSeed.
	mostDrawnSeed = 999_999_999
	maxSeed       = 1<<53 - 1
)

// Options hold the values of the flags in the table.
type Options struct {
	Selection          plan.Selection
	Settings           record.Settings
	Output             string
	Full, JSON, Strict bool

	defines, labels []string
	referenceEnv    []string
	saveTo          string
	sources         store.Sources

	set   *pflag.FlagSet
	taken []flag
}

// Defaults returns the options of a plain run. A command changes them before it calls Register.
func Defaults() *Options {
	return &Options{Settings: record.Settings{
		Rounds: defaultRounds, Timeout: defaultTimeout, Patience: defaultPatience, Cache: record.Cold,
		Seed: 1 + rand.IntN(mostDrawnSeed),
	}}
}

// Register gives a command the flags of these groups.
func (o *Options) Register(set *pflag.FlagSet, groups Trait) *Options {
	o.set = set
	for _, f := range table {
		if f.traits&groups != 0 {
			o.taken = append(o.taken, f)
			f.declare(set, f.name, o, f.usage)
			if f.traits&drawn != 0 {
				// The help shows no default that is 0.
				set.Lookup(f.name).DefValue = "0"
			}
		}
	}
	if device := set.Lookup("device"); device != nil {
		device.Value = &lastWins{Value: device.Value}
	}
	return o
}

func (f flag) declare(set *pflag.FlagSet, name string, o *Options, usage string) {
	shorthand := map[string]string{"output": "o"}[name]
	switch value := f.field(o).(type) {
	case *string:
		set.StringVarP(value, name, shorthand, *value, usage)
	case *[]string:
		set.StringArrayVarP(value, name, shorthand, *value, usage)
	case *bool:
		set.BoolVarP(value, name, shorthand, *value, usage)
	case *int:
		IntVar(set, value, name, usage)
	case *time.Duration:
		DurationVar(set, value, name, usage)
	default:
		set.VarP(value.(pflag.Value), name, shorthand, usage)
	}
	if declared := set.Lookup(name); f.traits&listed != 0 {
		declared.Value = &commaList{Value: declared.Value}
	}
}

// AllowSeveralDevices mends the help of a command that takes a list of devices.
func (o *Options) AllowSeveralDevices() *Options {
	device := o.set.Lookup("device")
	device.Usage = "all, or a list such as 0,2, or " + device.Usage
	o.set.Lookup("output").Usage += "; for several devices, the folder of their results"
	return o
}

// Sources returns where Parboil's data may come from.
func (o *Options) Sources() store.Sources {
	sources := o.sources
	if len(sources.Mirrors) == 0 {
		separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
		sources.Mirrors = strings.FieldsFunc(os.Getenv("SUITE_MIRROR"), separates)
	}
	return sources
}

// Request checks the flags' values, and says what they ask for the named benchmarks.
func (o *Options) Request(names []string) (_ *workflow.Request, err error) {
	r := &workflow.Request{
		Selection: o.Selection, Settings: o.Settings, Sources: o.Sources(),
		SaveTo: o.saveTo, Output: o.Output, Labels: map[string]string{},
	}
	s := &r.Settings
	switch {
	case s.Rounds < 1 || s.Rounds > MaxRounds:
		return nil, fmt.Errorf("--rounds must be from 1 to %d", MaxRounds)
	case s.Timeout <= 0:
		return nil, errors.New("--timeout must be positive, such as 30s")
	case s.Seed < 1 || s.Seed > maxSeed:
		return nil, fmt.Errorf("--seed must be from 1 to %d", maxSeed)
	case s.Patience < 0:
		return nil, errors.New("--patience must be 0 or more, such as 2s")
	}
	if s.Cache, err = suggest.Match("cache mode", s.Cache, []string{record.Cold, record.Warm}); err != nil {
		return nil, err
	}
	for _, pair := range o.labels {
		name, value, found := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !found || name == "" {
			return nil, fmt.Errorf("--label %q: write K=V", pair)
		}
		r.Labels[name] = value
	}
	defines, err := plan.ParseDefines(o.defines)
	s.Defines = s.Defines.With(defines)
	r.Selection.Names, r.Selection.Defines = names, s.Defines
	if o.Full {
		r.Selection.Breadth = plan.Full
	}
	return r, err
}
