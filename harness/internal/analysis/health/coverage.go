package health

import (
	"fmt"
	"time"

	"clsuite/harness/internal/record"
)

// Shortfalls says how a case's burn tested less than was asked for: in time, or in memory. The case is one of
// the result's, and has no fault.
func Shortfalls(r *record.Result, c *record.Case) (reasons []string) {
	// A benchmark's last execution may end a little early, and the seconds are rounded.
	const leastTime = 0.95
	if c.Status == record.Skipped && c.IsMix() {
		return []string{"the mix did not run: " + record.FirstLine(c.Message)}
	} else if c.Status != record.Pass {
		return nil
	}
	asked, loaded := r.Settings.Burn/time.Duration(len(r.Cases)), 0.0
	if c.Burn != nil {
		loaded = c.Burn.Seconds
	}
	if loaded < leastTime*asked.Seconds() {
		reasons = append(reasons, fmt.Sprintf("it was under load for %.1f s of %v", loaded, asked.Round(time.Second)))
	}
	if text := littleMemory(c, r.Device); text != "" {
		reasons = append(reasons, text)
	}
	return reasons
}

// littleMemory reports a burn that tested too little memory. A discrete card is judged by its total memory and not its
// free memory, because another process may hold most of it.
func littleMemory(c *record.Case, device record.Device) string {
	const leastShare, mib = 0.75, 1 << 20
	if c.Burn == nil || !c.IsMix() {
		return ""
	}
	wanted := float64(c.Burn.WantedBytes)
	if share, _ := record.Number(c.Params[record.MixShare]); !device.SharesHostRAM {
		wanted = max(wanted, share*float64(device.GlobalMemory))
	}
	if float64(c.Burn.MemoryBytes) >= leastShare*wanted {
		return ""
	}
	return fmt.Sprintf("it got only %d of the %.0f MiB of memory that it was to test",
		c.Burn.MemoryBytes/mib, wanted/mib)
}
