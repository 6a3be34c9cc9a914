package health

import (
	"fmt"
	"slices"

	"clsuite/harness/internal/record"
)

// correctedFlood is the count of corrected ECC errors that fails a card. A healthy card has far fewer between two
// boots, and one stuck bit reaches it within seconds under load.
const correctedFlood = 1000

// A Fault is a reason to fail a card that its own error counters give.
type Fault struct {
	// Text stays the same while the count grows.
	Text  string
	Count int64
}

func (f Fault) String() string {
	if f.Count == 0 {
		return f.Text
	}
	return fmt.Sprintf("%s (%d)", f.Text, f.Count)
}

// Faults judges a card's counters, for errors from before the run as for new ones. The ECC counts are the
// volatile ones, which start from 0 with the kernel driver. So errors that a reset has repaired do not count,
// and neither do the rows that it remapped. The telemetry may be nil.
func Faults(t *record.Telemetry) (faults []Fault) {
	if t == nil {
		return nil
	}
	highest := func(counter record.Counter) int64 { return max(t.Before[counter], t.After[counter]) }
	if count := highest(record.UncorrectedECC); count > 0 {
		faults = append(faults, Fault{"the card has uncorrected ECC errors", count})
	}
	if count := highest(record.CorrectedECC); count >= correctedFlood {
		faults = append(faults, Fault{"the card has a flood of corrected ECC errors", count})
	}
	if highest(record.RemapFailed) > 0 {
		faults = append(faults, Fault{Text: "the card's row remapping has failed, so it must be replaced"})
	}
	// A row that was marked during the run is replaced only at the next reset.
	if highest(record.RemapPending) > 0 || t.Added(record.RemappedRows) > 0 {
		faults = append(faults, Fault{Text: "the card has a pending row remap, so it must be reset"})
	}
	return faults
}

// ShowsFault reports whether a result holds evidence against its card, which no later result may erase.
func ShowsFault(r *record.Result) bool {
	return len(Faults(r.Telemetry)) > 0 ||
		slices.ContainsFunc(r.Cases, func(c *record.Case) bool { return MayBeTheCard(c.Status) })
}

// MayBeTheCard reports whether a faulty card can cause a status. A kernel that does not build never reaches it.
func MayBeTheCard(status record.Status) bool {
	return slices.Contains([]record.Status{record.Wrong, record.Crash, record.Timeout, record.Error}, status)
}
