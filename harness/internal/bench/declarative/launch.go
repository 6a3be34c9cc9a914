package declarative

import (
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/internal/format/scalar"
)

func (d *driver) step(at key, launch manifest.Launch) job.Step {
	step := job.Step{Kernel: launch.Kernel}
	for i, text := range launch.Global {
		step.Global = append(step.Global, d.size(at.At("global", i), text))
	}
	for i, text := range launch.Local {
		size := d.size(at.At("local", i), text)
		if step.Global[i]%size != 0 {
			d.stop(job.Fault, at.At("global", i), "%d is not a multiple of the work-group size %d: use roundup(%s, %s)",
				step.Global[i], size, launch.Global[i], text)
		}
		step.Local = append(step.Local, size)
	}
	for i, arg := range launch.Args {
		step.Args = append(step.Args, d.arg(at.At("args", i), arg))
	}
	return step
}

func (d *driver) arg(at key, arg manifest.Arg) job.Arg {
	switch arg.Type {
	case "":
		b := d.buffers[arg.Buffer]
		return job.Arg{Buffer: b.declared, Type: b.element.Name}
	case manifest.LocalMemory:
		return job.Arg{LocalBytes: d.size(at, arg.Value)}
	}
	t, err := scalar.Named(arg.Type)
	d.check(at, err)
	value := d.number(at, arg.Value)
	if t.Kind != scalar.Floating && !t.Holds(value) {
		d.refuse(at, "%q is %v, which the type %s cannot hold", arg.Value, value, t.Name)
	}
	bytes := make([]byte, t.Size)
	t.Store(bytes, 0, value)
	return job.Arg{Value: bytes, Type: t.Name}
}
