package burn

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
	"clsuite/internal/hosttime"
)

//go:embed mix.cl
var mixSource string

const (
	digestBytes = 16
	// The host waits once for a batch of executions, and the device idles for microseconds then.
	batchTime, largestBatch = 100 * time.Millisecond, 512
	// The first compute capability with an instruction for matrices that mix.cl knows.
	turing = 75
)

// A Mix is the default load, which mix.cl describes.
type Mix struct {
	// Case has the work of an execution, the parameters and defines that were chosen, and any remarks.
	Case record.Case
	// WantedBytes is the memory that it asked for. The device may have granted less.
	WantedBytes int

	session          *execute.Session
	fill, load, vote execute.Kernel
	shape
	slabs        []execute.Memory
	digests, log execute.Memory

	// done counts the executions, which tells the pass and the slab of the next.
	done, batch int
}

// A shape is how the mix is fitted to a device.
type shape struct {
	// A work-item takes steps vectors of width words, and computes on lanes floats at once.
	width, lanes, steps, intensity int
	groupSize, slabBytes           int
	matrix, fp64                   bool
}

func shapeFor(device record.Device, matrix bool) shape {
	s := shape{width: 4, lanes: 1, steps: 32, intensity: 8, groupSize: 256, matrix: matrix}
	s.fp64 = device.Has("cl_khr_fp64") && !device.NoInt64
	if matrix {
		s.intensity = 6
	} else if device.Type == "cpu" {
		s.width, s.lanes, s.steps, s.intensity, s.groupSize = 16, 16, 1024, 2, 1
	}
	s.groupSize = min(s.groupSize, device.MaxGroupSize)
	if len(device.MaxItemSizes) > 0 {
		s.groupSize = min(s.groupSize, device.MaxItemSizes[0])
	}
	return s
}

func (s shape) items() int { return s.slabBytes / (s.steps * s.width * wordBytes) }

func (s shape) work() record.Work {
	const multiplyAdds, tiles, tileFlopsPerLane = 32, 8, 2 * 16 * 8 * 16 / 32
	perRound := 2 * multiplyAdds * s.lanes
	if s.fp64 {
		perRound += 2
	}
	if s.matrix {
		perRound += tiles * tileFlopsPerLane
	}
	return record.Work{Bytes: 2 * s.slabBytes, Flops: s.items() * s.steps * s.intensity * perRound}
}

// NewMix builds the load, fills the memory, and makes sure that the checks can fail. reportedFree is the
// card's own count of its free bytes, or 0.
func NewMix(session *execute.Session, params record.Values, reportedFree int) (*Mix, error) {
	m := &Mix{session: session, batch: 1}
	return m, m.prepare(mixSource, params, reportedFree)
}

func (m *Mix) prepare(source string, params record.Values, reportedFree int) error {
	device := m.session.Device
	intensity, _ := record.Number(params[record.MixIntensity])
	err := m.build(source, device, device.NvidiaSM >= turing, int(intensity))
	if err != nil && m.matrix {
		m.Case.Warn(record.VariantFallback,
			"the load for the matrix units cannot be built, so they stay idle:\n"+err.Error())
		err = m.build(source, device, false, int(intensity))
	} else if !m.matrix && device.Type == "gpu" {
		m.Case.Notes = []string{"the mix loads no matrix units on this device"}
	}
	if err != nil {
		return job.Stop{Status: record.BuildError, Message: err.Error()}
	}
	share, _ := record.Number(params[record.MixShare])
	share = cmp.Or(share, defaultShare(device))
	if err := m.allocate(int(share*float64(freeMemory(device, reportedFree))), device.MaxAllocation); err != nil {
		return err
	}
	m.Case.Work = m.work()
	m.Case.Params = record.Values{record.MixShare: share, record.MixIntensity: int64(m.intensity)}
	return m.tryChecks()
}

func (m *Mix) build(source string, device record.Device, matrix bool, intensity int) error {
	m.shape = shapeFor(device, matrix)
	m.intensity, m.Case.Defines = cmp.Or(intensity, m.intensity), record.Values{}
	var macros strings.Builder
	for name, value := range map[string]int{
		"WIDTH": m.width, "STEPS": m.steps, "INTENSITY": m.intensity, "FAULTS": faultsPerEntry,
		"MATRIX": oneIf(m.matrix), "FP64": oneIf(m.fp64), "NVIDIA_SM": device.NvidiaSM,
	} {
		m.Case.Defines[name] = int64(value)
	}
	for _, name := range m.Case.Defines.Names() {
		fmt.Fprintf(&macros, "#define %s %d\n", name, m.Case.Defines[name])
	}
	source = macros.String() + "#line 1 \"mix.cl\"\n" + source
	kernels, err := m.session.BuildKernels(source, "fill", "burn_mix", "burn_vote")
	if err != nil {
		return err
	}
	m.fill, m.load, m.vote = kernels[0], kernels[1], kernels[2]
	for _, kernel := range kernels {
		m.groupSize = powerOfTwoUpTo(min(m.groupSize, kernel.MaxGroupSize))
	}
	return nil
}

func oneIf(set bool) int {
	if set {
		return 1
	}
	return 0
}

// allocate takes as many of the bytes as it can get, and writes the first pass to them.
func (m *Mix) allocate(bytes, maxAllocation int) (err error) {
	var wanted int
	m.slabBytes, wanted = cutIntoSlabs(bytes, maxAllocation)
	m.WantedBytes = wanted * m.slabBytes
	if m.digests, err = m.newFilled(m.items() * digestBytes); err != nil {
		return err
	}
	if m.log, err = m.newFilled(largestBatch * entryBytes); err != nil {
		return err
	}
	for len(m.slabs) < wanted {
		_, first := pass(0).pattern(m.Bytes())
		slab, err := m.session.Allocate(m.slabBytes, func(slab execute.Memory) error {
			return cmp.Or(m.fill.SetMemory(0, slab), m.fill.SetVector(1, first.words()), m.launch(m.fill))
		})
		if len(m.slabs) > 0 && (execute.OutOfMemory(err) || execute.OutOfResources(err)) {
			m.Case.Notes = append(m.Case.Notes,
				fmt.Sprintf("the device granted %d of the %d MiB that were to be tested", m.Bytes()>>20,
					m.WantedBytes>>20))
			break
		}
		if err != nil {
			return err
		}
		m.slabs = append(m.slabs, slab)
	}
	return cmp.Or(m.load.SetMemory(1, m.digests), m.load.SetMemory(2, m.log),
		m.vote.SetMemory(0, m.digests), m.vote.SetMemory(1, m.log))
}

func (m *Mix) newFilled(bytes int) (execute.Memory, error) {
	return m.session.Allocate(bytes, func(memory execute.Memory) error { return memory.Clear(bytes) })
}

// Bytes returns how much memory is tested.
func (m *Mix) Bytes() int { return len(m.slabs) * m.slabBytes }

// TriedEveryPattern reports whether each kind of pattern has been through all the memory.
func (m *Mix) TriedEveryPattern() bool { return m.done >= marchesPerCycle*passesPerMarch*len(m.slabs) }

func (m *Mix) launch(kernel execute.Kernel) error { return kernel.Launch(m.items(), m.groupSize) }

// place returns the pass and the slab of an execution. Pass 0 was the filling.
func (m *Mix) place(execution int) (p pass, slab int) {
	p, slab = pass(1+execution/len(m.slabs)), execution%len(m.slabs)
	if p.descending() {
		slab = len(m.slabs) - 1 - slab
	}
	return p, slab
}

// enqueue adds the next execution, which reports to this entry of the log. between, if set, comes
// before the vote.
func (m *Mix) enqueue(entry int, between func() error) error {
	p, slab := m.place(m.done)
	_, was := (p - 1).pattern(slab * m.slabBytes)
	_, next := p.pattern(slab * m.slabBytes)
	m.done++
	err := cmp.Or(
		m.load.SetMemory(0, m.slabs[slab]),
		m.load.SetWords(3, uint32(entry), uint32(m.done), uint32(oneIf(p.descending()))),
		m.load.SetVector(6, was.words()), m.load.SetVector(7, next.words()),
		m.vote.SetWords(2, uint32(entry), uint32(m.done)))
	if err == nil {
		err = m.launch(m.load)
	}
	if err == nil && between != nil {
		err = between()
	}
	if err != nil {
		return err
	}
	return m.launch(m.vote)
}

// execute runs a batch, and returns an entry for each of its executions.
func (m *Mix) execute(count int, between func() error) ([]entry, error) {
	entries := make([]entry, count)
	err := m.log.Clear(count * entryBytes)
	for i := 0; i < count && err == nil; i++ {
		if err = m.enqueue(i, between); err == nil && i == 0 {
			err = m.session.Flush()
		}
	}
	if err != nil {
		return nil, err
	}
	return entries, m.log.Read(0, job.Bytes(entries))
}

// tryChecks plants a wrong bit in the memory and one in a digest. The device under test runs the checks itself, so they
// are trusted only if they find both.
func (m *Mix) tryChecks() error {
	if _, err := m.slabs[0].FlipBit(m.slabBytes - 1); err != nil {
		return err
	}
	entries, err := m.execute(1, func() error {
		_, err := m.digests.FlipBit((m.items() - 1) * digestBytes)
		return err
	})
	if err == nil && (entries[0].wrongWords == 0 || entries[0].wrongItems == 0) {
		return errors.New("the device's checks missed a bit that was flipped to test them")
	}
	return err
}

// Next runs a batch, and returns what a Load does.
func (m *Mix) Next() (executions int, faults []record.BurnEvent, err error) {
	first, began := m.done, hosttime.Now()
	entries, err := m.execute(m.batch, nil)
	if err != nil {
		return 0, nil, err
	}
	fitting := int(batchTime * time.Duration(m.batch) / max(1, hosttime.Since(began)))
	m.batch = max(1, min(fitting, largestBatch))
	for i, e := range entries {
		if !e.right() {
			fault := m.describe(e, first+i)
			fault.Execution = i + 1
			faults = append(faults, fault)
		}
	}
	return len(entries), faults, nil
}
