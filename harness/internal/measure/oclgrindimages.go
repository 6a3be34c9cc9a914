package measure

import (
	"context"
	"slices"
	"strings"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/sourcemap"
)

// simulatesImages reports whether Oclgrind runs a program with images. Version 21.10 takes a pixel or an image's
// size for uninitialised at random, because it reads past the end of its own record of the image. So the round
// that checks such a program's answer goes without that detector.
func simulatesImages(c protocol.Case) bool {
	return c.Device.Simulated() && clsource.UsesImages(c.Source)
}

// imageStandIns replace the results that Oclgrind wrongly takes for uninitialised. Every pixel becomes a constant. A
// size keeps its value, and is rebuilt bit by bit through any(), whose result Oclgrind trusts if one lane is
// initialised.
const imageStandIns = `
int suite_trusted(int value) {
  int bits = 0;
  for (int bit = 0; bit < 31; bit++) bits |= any((int2)(value << (31 - bit), 0)) << bit;
  return bits;
}
__attribute__((overloadable)) int2 suite_trusted_lanes(int2 v) {
  return (int2)(suite_trusted(v.x), suite_trusted(v.y));
}
__attribute__((overloadable)) int4 suite_trusted_lanes(int4 v) {
  return (int4)(suite_trusted_lanes(v.lo), suite_trusted_lanes(v.hi));
}
#define read_imagef(...) ((void)read_imagef(__VA_ARGS__), (float4)(0.5f))
#define read_imagei(...) ((void)read_imagei(__VA_ARGS__), (int4)(0))
#define read_imageui(...) ((void)read_imageui(__VA_ARGS__), (uint4)(0))
#define get_image_width(image) suite_trusted(get_image_width(image))
#define get_image_height(image) suite_trusted(get_image_height(image))
#define get_image_depth(image) suite_trusted(get_image_depth(image))
#define get_image_dim(image) suite_trusted_lanes(get_image_dim(image))
#define get_image_channel_order(image) suite_trusted(get_image_channel_order(image))
#define get_image_channel_data_type(image) suite_trusted(get_image_channel_data_type(image))
`

// findUninitialised runs a program with images once more, with the detector on and with imageStandIns. The answer
// is then wrong, so only reports of uninitialised values count.
func (t *Task) findUninitialised(ctx context.Context) error {
	w := t.Worker()
	if t.Record.Status != record.Pass || !simulatesImages(w.Case) || skipsUninitialised(t.Plan) {
		return nil
	}
	w.Env, w.Case.Source = t.run.caches, imageStandIns+w.Case.Source
	got := Supervise(ctx, w, protocol.Check{})
	if got.Err != nil {
		return t.blame(got.Err)
	}
	paragraphs := slices.DeleteFunc(strings.Split(got.Stderr, "\n\n"), isOtherReport)
	if faults := findings(strings.Join(paragraphs, "\n\n"), sourcemap.Trace(w.Case.Source)); faults != nil {
		t.Record.Rounds, t.Record.Findings = nil, faults
		t.end(record.Wrong, reports(faults))
	} else if got.Status != record.Pass && got.Status != record.Wrong {
		t.Note("Oclgrind could not look for uninitialised values in this program with images: " +
			record.FirstLine(got.Message))
	}
	return nil
}

// FindUninitialised does the same for a specimen with images, and returns Oclgrind's reports or "".
func (p *Probe) FindUninitialised(ctx context.Context, t Trial) (string, error) {
	t.Source, t.Env = imageStandIns+t.Source, append(slices.Clone(t.Env), "OCLGRIND_UNINITIALIZED=1")
	got, err := p.Run(ctx, t)
	return reports(slices.DeleteFunc(got.Findings, func(f record.Finding) bool { return isOtherReport(f.Report) })), err
}

// isOtherReport is true of a report that is not about an uninitialised value.
func isOtherReport(report string) bool {
	// The headline ends where the indented lines begin.
	headline, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(report), "\n  ", "\n\t"), "\n\t")
	return !strings.Contains(strings.ToLower(headline), "uninitialized")
}
