package blame

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// An output is one buffer as the program and the reference left it. A value is one scalar in it, and values are
// counted through the elements' components.
type output struct {
	*folder.Buffer
	element   *element.Type
	got, want []byte
	abs, rel  float64
	// suspects are the values that are past the tolerance and are not explained yet. There were past of them at first.
	suspects []int
	past     int
	// reach is the furthest that any probe has moved a value past the tolerance.
	reach float64
	// isList is set if the order of atomics decides the places of the values, and not the values.
	isList bool
}

// newOutput makes the reference's values those that the launch's buffer expects.
func newOutput(launch *folder.Folder, b *folder.Buffer, want []byte) *output {
	o := &output{Buffer: b, element: b.Type(), got: b.After(), want: want}
	if !bytes.Equal(o.got, want) {
		b.Expect(want)
		o.abs, o.rel = launch.Tolerance(b)
		o.suspects = o.outside(o.got)
		o.past = len(o.suspects)
	}
	return o
}

func (o *output) count() int { return len(o.want) / o.element.Size * len(o.element.Components) }

func (o *output) component(value int) element.Component {
	return o.element.Components[value%len(o.element.Components)]
}

func (o *output) load(contents []byte, value int) scalar.Number {
	return o.element.Load(contents, value/len(o.element.Components), value%len(o.element.Components))
}

// distance is infinite between a NaN and a number, and at least 1 between integers that a float64 cannot tell apart.
func distance(a, b scalar.Number) float64 {
	x, y := a.Float(), b.Float()
	switch {
	case a == b || math.IsNaN(x) && math.IsNaN(y):
		return 0
	case math.IsNaN(x - y):
		return math.Inf(1)
	case x == y:
		return 1
	}
	return math.Abs(x - y)
}

// off returns how far a value of some contents is from the reference's.
func (o *output) off(contents []byte, value int) float64 {
	return distance(o.load(contents, value), o.load(o.want, value))
}

// allows is the rule of a manifest's tolerance, under which integers beside floats must be exact.
func (o *output) allows(c element.Component, got, want scalar.Number) bool {
	off := distance(got, want)
	tolerant := c.Kind == scalar.Floating || !o.element.Floating()
	return off == 0 || tolerant && !math.IsInf(off, 0) && off <= o.abs+o.rel*math.Abs(want.Float())
}

// unequal yields the values in which two contents differ. It passes quickly over the parts that are the same.
func (o *output) unequal(a, b []byte) func(yield func(int) bool) {
	const blockElements = 64
	return func(yield func(int) bool) {
		size, lanes := o.element.Size, len(o.element.Components)
		for first := 0; first*size < len(a); first += blockElements {
			end := min(first+blockElements, len(a)/size)
			if bytes.Equal(a[first*size:end*size], b[first*size:end*size]) {
				continue
			}
			for value := first * lanes; value < end*lanes; value++ {
				if distance(o.load(a, value), o.load(b, value)) > 0 && !yield(value) {
					return
				}
			}
		}
	}
}

// isSame reports whether the program has the reference's values. Padding and the bits of a NaN do not count.
func (o *output) isSame() bool {
	for range o.unequal(o.got, o.want) {
		return false
	}
	return true
}

// outside returns the values of some contents that are past the tolerance.
func (o *output) outside(contents []byte) (values []int) {
	for value := range o.unequal(contents, o.want) {
		if !o.allows(o.component(value), o.load(contents, value), o.load(o.want, value)) {
			values = append(values, value)
		}
	}
	return values
}

// writesASuspect reports whether the reference's launch changed any of the suspect values.
func (o *output) writesASuspect() bool {
	return slices.ContainsFunc(o.suspects, func(value int) bool { return o.off(o.Before(), value) > 0 })
}

// unmatched counts the values of some contents that the reference does not have in any place.
func (o *output) unmatched(contents []byte) (count int) {
	sorted := func(contents []byte, floating bool) (values []scalar.Number) {
		for value := range o.count() {
			if floating == (o.component(value).Kind == scalar.Floating) {
				values = append(values, o.load(contents, value))
			}
		}
		slices.SortFunc(values, scalar.Number.Compare)
		return values
	}
	for _, c := range []element.Component{{Type: scalar.Double}, {}} {
		got, want := sorted(contents, c.Kind == scalar.Floating), sorted(o.want, c.Kind == scalar.Floating)
		for len(got) > 0 {
			switch {
			case len(want) > 0 && o.allows(c, got[0], want[0]):
				got, want = got[1:], want[1:]
			case len(want) > 0 && want[0].Compare(got[0]) < 0:
				want = want[1:]
			default:
				got, count = got[1:], count+1
			}
		}
	}
	return count
}

// excuse clears the suspects that a probe has moved nearly as far as the program's values are off.
func (o *output) excuse(probed []byte) {
	const (
		// One probe is one draw of the noise, which at a given value may well be smaller than the program's.
		margin = 8
		// A value at a threshold flips under some probes only, so a few suspects stay by chance.
		shareLeftByChance = 0.05
	)
	if o.isList && o.unmatched(o.got) <= margin*o.unmatched(probed) {
		o.suspects = nil
	}
	if o.isList || len(o.suspects) == 0 {
		return
	}
	for value := range o.unequal(probed, o.want) {
		o.reach = max(o.reach, o.off(probed, value))
	}
	o.suspects = slices.DeleteFunc(o.suspects, func(value int) bool { return o.off(o.got, value) <= margin*o.off(probed, value) })
	withinReach := !slices.ContainsFunc(o.suspects, func(value int) bool { return o.off(o.got, value) > 2*o.reach })
	if withinReach && float64(len(o.suspects)) <= shareLeftByChance*float64(o.past) {
		o.suspects = nil
	}
}

// holdsPixels reports whether the buffer has integers of the sizes to which images are rounded.
func (o *output) holdsPixels() bool {
	c := o.element.Components[0]
	return o.element.Kind != element.Struct && c.Kind != scalar.Floating && c.Size <= 2
}

// excuseTies clears the pixels that are one step off, as those are whose floats lay near a tie. A wrong rounding
// mode moves far more of them.
func (o *output) excuseTies() {
	const mostShare = 0.1
	others := slices.DeleteFunc(slices.Clone(o.suspects), func(value int) bool { return o.off(o.got, value) == 1 })
	if ties := len(o.suspects) - len(others); ties > 0 && !o.isList && o.holdsPixels() && float64(ties) <= mostShare*float64(o.count()) {
		o.suspects, o.past = others, len(others)
		o.AllowOneStep()
	}
}

// describe names the first value that is not explained.
func (o *output) describe() string {
	if o.isList {
		return fmt.Sprintf("%s is in the order of the kernel's atomics, but %d of its values are nowhere among the reference's. "+
			"The folder compares it in order, and so may fail on the reference too", o.Name, o.unmatched(o.got))
	}
	first := o.suspects[0]
	c := o.component(first)
	show := func(contents []byte) string {
		if number := o.load(contents, first); c.Kind != scalar.Floating || c.Size == 8 {
			return number.String()
		}
		return fmt.Sprint(float32(o.load(contents, first).Float()))
	}
	return fmt.Sprintf("%s differs in %d of %d values: [%d]%s is %s, and the reference has %s",
		o.Name, o.past, o.count(), first/len(o.element.Components), c.Path, show(o.got), show(o.want))
}
