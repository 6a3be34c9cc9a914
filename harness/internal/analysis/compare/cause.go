package compare

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/occupancy"
	"clsuite/harness/internal/record"
)

// Why holds the likely reasons for a change in a case's time.
type Why struct {
	// Cause is what would explain a longer time: the kernels' resources, or the card's clocks and power limit. For a
	// compile time, it says which part grew.
	Cause string `json:"likely_cause,omitempty"`
	// Code is SameProgram or OtherProgram, if the compiled programs can be compared.
	Code string `json:"compiled_code,omitempty"`
	// Launches is "differ" if the same code was launched in another way.
	Launches string `json:"launches,omitempty"`
}

// The values of Why.Code.
const (
	SameProgram  = "same"
	OtherProgram = "differs"
)

// A Side is a case as one run measured it.
type Side struct {
	Run  *record.Result
	Case *record.Case
	Card health.State
}

// Explain says why a time changed by a ratio. It finds nothing if the sides ran on different models.
func Explain(base, next Side, ratio float64) (why Why) {
	switch {
	case !base.Run.Device.SameHardware(next.Run.Device):
		return why
	case next.Run.Metric == record.CompileTime:
		return Why{Cause: slowerPartOfCompiling(base.Case, next.Case, ratio)}
	}
	why.Code = compareCode(base, next)
	if was, now := base.Case.LaunchesSHA256, next.Case.LaunchesSHA256; why.Code == SameProgram && was != now {
		why.Launches = "differ"
	}
	if ratio > 1 {
		causes := append(grownResources(base, next), health.CauseOfSlowdown(base.Card, next.Card, ratio))
		why.Cause = strings.TrimSuffix(strings.Join(causes, "; "), "; ")
	}
	return why
}

// Notes has the findings as phrases.
func (w Why) Notes() (notes []string) {
	if w.Cause != "" {
		notes = append(notes, "likely cause: "+w.Cause)
	}
	switch {
	case w.Launches != "":
		notes = append(notes, "the compiled code is the same, but its buffers or launches differ")
	case w.Code == SameProgram:
		notes = append(notes, "the compiled code is the same")
	case w.Code == OtherProgram:
		notes = append(notes, "the compiled code differs")
	}
	return notes
}

// explain adds the likely cause to a row whose time has changed, or may have grown.
func (c *Comparison) explain(row *Row) {
	longer := (row.Verdict == Slower || row.Verdict == Unsure) && row.Ratio > 1+c.Threshold
	if !longer && row.Verdict != Faster {
		return
	}
	base := Side{c.Base, row.Base, health.Of(c.Base, row.Base)}
	if row.replay != nil {
		base.Case = row.replay
	}
	row.Why = Explain(base, Side{c.New, row.New, health.Of(c.New, row.New)}, row.Ratio)
}

func compareCode(base, next Side) string {
	was, now := base.Case.Program, next.Case.Program
	switch {
	case was == nil || now == nil || was.SHA256 == "" || now.SHA256 == "" || was.Form != now.Form:
		return ""
	case was.Form != record.MachineCode && record.RuntimeChange(base.Run, next.Run) != "":
		// With another version of ptxas, equal PTX does not imply equal machine code, nor different PTX different code.
		return ""
	case was.SHA256 == now.SHA256:
		return SameProgram
	}
	return OtherProgram
}

// grownResources names the first few kernels that spill more registers, take more memory or have a lower occupancy.
func grownResources(base, next Side) (causes []string) {
	const mostNamed = 3
	if base.Case.Program == nil || next.Case.Program == nil {
		return nil
	}
	before := map[string]record.Kernel{}
	for _, k := range base.Case.Program.Kernels {
		before[k.Name] = k
	}
	// Runtimes count private and local memory in their own ways.
	countedAlike := base.Run.Device.Platform == next.Run.Device.Platform
	for _, now := range next.Case.Program.Kernels {
		was, existed := before[now.Name]
		if !existed {
			continue
		}
		facts := []string{moreSpills(was, now), lowerOccupancy(next.Run.Device, was, now)}
		if countedAlike && facts[0] == "" {
			facts = append(facts, morePrivateMemory(was, now))
		}
		if countedAlike && now.Registers == 0 && next.Run.Device.Type == "gpu" && now.LocalBytes > was.LocalBytes {
			// The register count is unknown, so the occupancy cannot tell whether more local memory matters.
			facts = append(facts, moreLocalMemory(was, now))
		}
		if facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }); len(facts) > 0 {
			causes = append(causes, "kernel "+now.Name+" now "+strings.Join(facts, ", and "))
		}
	}
	if others := len(causes) - mostNamed; others > 1 {
		return append(causes[:mostNamed], fmt.Sprintf("%d more kernels have grown", others))
	}
	return causes
}

func grew(was, now *int) bool { return was != nil && now != nil && *now > *was }

func moreSpills(was, now record.Kernel) string {
	switch {
	case !grew(was.SpillBytes, now.SpillBytes):
		return ""
	case *was.SpillBytes == 0:
		return fmt.Sprintf("spills %d bytes", *now.SpillBytes)
	}
	return fmt.Sprintf("spills %d bytes against %d", *now.SpillBytes, *was.SpillBytes)
}

func morePrivateMemory(was, now record.Kernel) string {
	if !grew(was.PrivateBytes, now.PrivateBytes) {
		return ""
	}
	return fmt.Sprintf("takes %d bytes of private memory against %d", *now.PrivateBytes, *was.PrivateBytes)
}

func moreLocalMemory(was, now record.Kernel) string {
	return fmt.Sprintf("takes %d bytes of local memory against %d", now.LocalBytes, was.LocalBytes)
}

func lowerOccupancy(device record.Device, was, now record.Kernel) string {
	before, after := occupancy.Of(device, was), occupancy.Of(device, now)
	if after.Groups == 0 || after.Share >= before.Share {
		return ""
	}
	change := fmt.Sprintf("has work-groups of %d against %d", now.GroupSize, was.GroupSize)
	switch {
	case after.By == occupancy.Registers && now.Registers > was.Registers:
		change = fmt.Sprintf("takes %d registers against %d", now.Registers, was.Registers)
	case after.By == occupancy.LocalMemory && now.LocalBytes > was.LocalBytes:
		change = moreLocalMemory(was, now)
	}
	return fmt.Sprintf("%s, which lowers its occupancy from %.0f%% to %.0f%%", change, 100*before.Share, 100*after.Share)
}

func slowerPartOfCompiling(base, next *record.Case, ratio float64) string {
	if ratio <= 1 || min(base.BuildNS, base.FirstLaunchNS, next.BuildNS, next.FirstLaunchNS) <= 0 {
		return ""
	}
	build := fmt.Sprintf("the build takes %.2f× as long", next.BuildNS/base.BuildNS)
	launch := fmt.Sprintf("the first launch takes %.2f× as long", next.FirstLaunchNS/base.FirstLaunchNS)
	if next.BuildNS-base.BuildNS < next.FirstLaunchNS-base.FirstLaunchNS {
		return launch + ", and " + build
	}
	return build + ", and " + launch
}
