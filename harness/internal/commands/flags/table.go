package flags

import "fmt"

// A Trait is a fact about a flag. A command takes the flags of the groups that it names, and the rules
// say what becomes of a flag in the commands that treat flags specially.
type Trait uint

// The groups.
const (
	// Selecting flags choose the cases, and Filtering flags drop some of those by id.
	Selecting Trait = 1 << iota
	Filtering
	// Building flags say where and how the kernels are built and run.
	Building
	// Fetching flags say where Parboil's data comes from.
	Fetching
	Timing
	// Reporting flags say where the outcome goes.
	Reporting
	Saving
	Burning
	// Referring flags name the runtime or the device whose answers count as right. See Options.Reference.
	Referring

	// Resumable flags may be given with --resume, which refuses them only if they change what is measured.
	Resumable
	// Judging flags have an effect on two results that are already measured.
	Judging
	// WithMix flags have an effect on the burn's own load, which has no manifest or kernels of the user's.
	WithMix
	// local flags are not forwarded to a fleet's nodes.
	local
	// perSide flags also exist as --a-NAME and --b-NAME, whose value replaces the common one or, with
	// additive, is appended to it.
	perSide
	additive
	// required flags keep their default where a baseline has no value for them.
	required
	// drawn flags have a random default, which the help does not show.
	drawn
	// listed flags take a list with commas, to which a repeated flag adds.
	listed
)

type flag struct {
	name   string
	traits Trait
	// field returns a pointer to the flag's value. A field of Settings is kept in the result, inherited
	// from a baseline, and sent to the worker.
	field func(*Options) any
	usage string
}

// table declares each flag that several commands share.
var table = []flag{
	{"all", Selecting | WithMix, func(o *Options) any { return &o.Selection.All }, "take every benchmark"},
	{"dataset", Selecting, func(o *Options) any { return &o.Selection.Dataset },
		"a dataset's `NAME`, such as large or parboil-default, or the path of a folder in Parboil's layout"},
	{"variant", Selecting | perSide | listed, func(o *Options) any { return &o.Selection.Variant },
		"a variant's `NAME`, a list such as cpu,portable, or all (repeatable)"},
	{"full", Selecting, func(o *Options) any { return &o.Full }, "sweep every combination of the axes"},
	{"param", Selecting | WithMix, func(o *Options) any { return &o.Selection.Params },
		"set or sweep a parameter, as `K=V[,V…]`, where V may be a range such as 1024..65536*4 or 10..50+10 (repeatable)"},
	{"case", Selecting | Filtering | Judging, func(o *Options) any { return &o.Selection.Keep },
		"keep the cases whose id matches `GLOB` (repeatable)"},
	{"skip", Selecting | Filtering | Judging, func(o *Options) any { return &o.Selection.Skip },
		"drop the cases whose id matches `GLOB` (repeatable)"},

	{"device", Building | Resumable | WithMix | perSide, func(o *Options) any { return &o.Settings.Device },
		"an index, gpu, cpu, a UUID, a PCI address or part of a `NAME` (default: the strongest GPU, else the CPU)"},
	{"reference-device", Building | Referring | Resumable | WithMix,
		func(o *Options) any { return &o.Settings.ReferenceDevice },
		"take the right answers from this device, whose `NAME` is as for --device"},
	{"reference-env", Referring, func(o *Options) any { return &o.referenceEnv },
		"take the right answers from the runtime that `K=V` in the environment selects (repeatable)"},
	{"define", Building | Resumable | perSide | additive, func(o *Options) any { return &o.defines },
		"pass `K=V` to the kernel compiler (repeatable)"},
	{"build-options", Building | Resumable | perSide, func(o *Options) any { return &o.Settings.BuildOpts },
		"pass `OPTIONS` to the kernel compiler"},
	{"tuned", Building | Resumable | perSide, func(o *Options) any { return &o.Settings.Tuned },
		"take defines from `FILE`, which \"suite tune\" wrote"},
	{"benchmarks", Building | Resumable | perSide, func(o *Options) any { return &o.Settings.Benchmarks },
		"also use the benchmark folders in `DIR`, which replace built-in ones of the same name"},
	{"timeout", Building | Resumable | WithMix | required, func(o *Options) any { return &o.Settings.Timeout },
		"the time limit of one round"},
	{"seed", Building | WithMix | required | drawn, func(o *Options) any { return &o.Settings.Seed },
		"draw the second input, which checks the kernels after the timed one, from the seed `N` (default: a new one)"},

	{"mirror", Building | Fetching | Resumable | WithMix | local, func(o *Options) any { return &o.sources.Mirrors },
		"fetch Parboil's sets from `URL`, not from the public addresses (repeatable; default: $SUITE_MIRROR)"},
	{"offline", Building | Fetching | Resumable | Judging | WithMix | local,
		func(o *Options) any { return &o.sources.Offline }, "never connect: use only the cache and file:// mirrors"},

	{"rounds", Timing | required, func(o *Options) any { return &o.Settings.Rounds }, "worker processes for each case"},
	{"cache", Timing | required, func(o *Options) any { return &o.Settings.Cache },
		"cold flushes the device's cache before each sample, and warm does not"},
	{"patience", Timing, func(o *Options) any { return &o.Settings.Patience },
		"how long a round on a CPU may wait for undisturbed cores, on average; 0 also lets idle cores sleep"},
	{"quick", Timing, func(o *Options) any { return &o.Settings.Quick },
		fmt.Sprintf("take %d rounds of fewer samples, and do not wait for undisturbed cores", quickRounds)},
	{"compile", Timing, func(o *Options) any { return &o.Settings.Compile },
		"also time building and the first launch, bypassing the runtime's cache"},

	{"output", Reporting | Resumable | WithMix | local, func(o *Options) any { return &o.Output },
		"write the result to `FILE`"},
	{"label", Reporting | Resumable | WithMix, func(o *Options) any { return &o.labels },
		"keep `K=V` in the result (repeatable)"},
	{"json", Reporting | Resumable | Judging | WithMix | local, func(o *Options) any { return &o.JSON },
		"print JSON, and nothing else, on stdout"},
	{"strict", Reporting | Resumable | Judging | WithMix | local, func(o *Options) any { return &o.Strict },
		"exit with 4 on a warning, or an unsure or incomparable case"},

	{"save", Saving | Resumable, func(o *Options) any { return &o.saveTo },
		"write each case's inputs, outputs and expected values under `DIR`"},
	{"duration", Burning | WithMix, func(o *Options) any { return &o.Settings.Burn },
		"how long to burn; several cases share it equally"},
}
