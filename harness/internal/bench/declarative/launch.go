package declarative

import (
	"slices"
	"strconv"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
	"clsuite/internal/format/texture"
)

// steps declares those of some launches that the variant makes.
func (d *driver) steps(at key, launches []manifest.Launch) (steps []job.Step) {
	for i, launch := range launches {
		switch {
		case !launch.In(d.job.Variant, d.job.Kind):
		case !launch.IsLoop():
			steps = append(steps, d.launch(at.At(i), launch))
		default:
			if loop := d.loop(at.At(i), launch); loop != nil {
				steps = append(steps, job.Step{Loop: loop})
			}
		}
	}
	return steps
}

func (d *driver) launch(at key, launch manifest.Launch) job.Step {
	// A pass of a loop may have no work for a launch, and its other numbers then need make no sense.
	var extent, rest updates
	leastItems := 1
	if len(d.loops) > 0 {
		leastItems = 0
	}
	step := job.Step{Kernel: launch.Kernel, Global: d.sizes(&extent, at.At("global"), launch.Global, leastItems)}
	step.Local, step.Offset = d.sizes(&rest, at.At("local"), launch.Local, 1), d.sizes(&rest, at.At("offset"), launch.Offset, 0)
	divide := func() {
		for i, size := range step.Local {
			if step.Global[i]%size != 0 {
				d.stop(job.Fault, at.At("global", i), "%d is not a multiple of the work-group size %d: use roundup(%s, %s)",
					step.Global[i], size, launch.Global[i], launch.Local[i])
			}
		}
	}
	if len(extent)+len(rest) == 0 {
		divide()
	} else {
		rest = append(rest, divide)
	}
	step.Args = make([]job.Arg, len(launch.Args))
	for i, arg := range launch.Args {
		d.arg(&rest, at.At("args", launch.Args.Key(i)), arg, &step.Args[i])
	}
	d.eachPass(func() {
		if extent.run(); !slices.Contains(step.Global, 0) {
			rest.run()
		}
	})
	return step
}

func (d *driver) sizes(later *updates, at key, texts []manifest.Expression, least int) (sizes []int) {
	if len(texts) > 0 {
		sizes = make([]int, len(texts))
	}
	for i, text := range texts {
		at := at.At(i)
		d.track(later, at, text, func(value scalar.Number) { sizes[i] = d.whole(at, text, value, least) })
	}
	return sizes
}

func (d *driver) arg(later *updates, at key, listed manifest.Arg, arg *job.Arg) {
	arg.Name, arg.Place = listed.Name, func() string { return d.Origin.Place(at) }
	switch listed.Type {
	case "":
		b := d.buffers[listed.Buffer]
		arg.Buffer, arg.Type = b.declared, b.element
	case manifest.SubBuffer:
		arg.Buffer, arg.Part = d.buffers[listed.Buffer].declared, d.part(at, listed)
	case manifest.NullPointer:
		arg.Null = true
	case manifest.LocalMemory:
		d.track(later, at, listed.Value, func(value scalar.Number) { arg.LocalBytes = d.whole(at, listed.Value, value, 1) })
	case manifest.SamplerType:
		sampler, err := texture.NewSampler(d.expand(listed.Sampler.Address), d.expand(listed.Sampler.Filter), listed.Sampler.Normalized)
		d.check(at, err)
		arg.Sampler = &sampler
	default:
		t, texts := d.value(at, listed)
		if t.Kind == element.Array {
			d.refuse(at, "it has %d numbers, and a %s has %d: only a struct can hold an array", len(texts), t.Members[0].Type.Name, len(t.Members[0].Type.Components))
		}
		bytes := make([]byte, t.Size)
		arg.Value, arg.Type = bytes, t
		for k, text := range texts {
			d.track(later, at, text, func(value scalar.Number) {
				if c := t.Components[k]; c.Kind != scalar.Floating && !c.Holds(value) {
					d.refuse(at, "%q is %v, which the type %s cannot hold", text, value, c.Name)
				}
				t.Store(bytes, 0, k, value)
			})
		}
	}
}

func (d *driver) part(at key, listed manifest.Arg) *job.Part {
	offset, size := listed.Values[0], d.buffers[listed.Buffer].declared.Size()
	part := &job.Part{Offset: d.whole(at, offset, d.number(at, offset), 0), Bytes: d.size(at, listed.Values[1])}
	if end := part.Offset + part.Bytes; end > size {
		d.refuse(at, "it ends at byte %d, and %s has %d", end, listed.Buffer, size)
	}
	if alignment := max(d.job.Device.Alignment, 1); part.Offset%alignment != 0 {
		panic(job.Stop{Status: record.Skipped, Message: d.Origin.Errorf(at,
			"it starts at byte %d, and the device's sub-buffers start at multiples of %d", part.Offset, alignment).Error()})
	}
	return part
}

// value returns the type of an argument or a field, and an expression for each of its components.
func (d *driver) value(at key, listed manifest.Arg) (t *element.Type, texts []manifest.Expression) {
	var err error
	if listed.Type == manifest.StructType {
		var fields []element.Member
		for i, field := range listed.Fields {
			t, more := d.value(at, field)
			fields, texts = append(fields, element.Member{Name: strconv.Itoa(i), Type: t}), append(texts, more...)
		}
		t, err = element.StructOf(manifest.StructType, fields)
		d.check(at, err)
		return t, texts
	}
	t, err = d.types.Named(listed.Type)
	d.check(at, err)
	switch given, each := len(listed.Values), len(t.Components); {
	case given == 0:
		return t, slices.Repeat([]manifest.Expression{listed.Value}, each)
	case given%each != 0:
		d.refuse(at, "it has %d numbers, and a %s has %d", given, t.Name, each)
	case given > each:
		t, err = element.ArrayOf(t, given/each)
		d.check(at, err)
	}
	return t, listed.Values
}
