package telemetry

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"clsuite/harness/internal/record"
)

// A sysfsCard is a PCI device's folder in Linux's sysfs. The names are those of amdgpu, i915 and xe.
type sysfsCard struct {
	unknownCard
	dir string
	// Intel's kernel drivers give energy and no power, so the latest count is kept.
	joules   float64
	joulesAt time.Time
	watts    float64
}

// hwmon counts in millidegrees, microwatts, microjoules and hertz.
const thousand, million = 1e3, 1e6

// PCI vendors. AMD has one id for its GPUs, and one for its processors and chipsets.
const intel, amdGraphics, amd = "0x8086", "0x1002", "0x1022"

func vendorOf(dir string) string { return textOf(filepath.Join(dir, "vendor")) }

// openSysfs returns nil if there is no device at the address.
func openSysfs(root, address string) Card {
	dir, err := filepath.EvalSymlinks(filepath.Join(root, "bus/pci/devices", address))
	if address == "" || err != nil {
		return nil
	}
	c := &sysfsCard{dir: dir}
	c.powerByEnergy(time.Now())
	return c
}

// find lists the files that match a pattern under the card's folder.
func (c *sysfsCard) find(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(c.dir, pattern))
	return paths
}

// number returns the first positive value among the files that match the patterns, or 0.
func (c *sysfsCard) number(patterns ...string) float64 {
	for _, pattern := range patterns {
		for _, path := range c.find(pattern) {
			if value := leadingNumber(textOf(path)); value > 0 {
				return value
			}
		}
	}
	return 0
}

func textOf(path string) string {
	// A kernel driver refuses a read that its card does not support.
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

// leadingNumber reads text such as "16.0 GT/s PCIe", and gives 0 for "Unknown".
func leadingNumber(text string) float64 {
	first, _, _ := strings.Cut(text, " ")
	value, err := strconv.ParseFloat(first, 64)
	if err != nil || !(value > 0) || math.IsInf(value, 0) {
		return 0
	}
	return value
}

func (c *sysfsCard) Read() *record.Reading {
	r := record.Reading{
		ClockMHz:       cmp.Or(c.number("hwmon/*/freq1_input")/million, c.number("drm/card*/gt_act_freq_mhz", "tile0/gt0/freq0/act_freq")),
		MemoryClockMHz: c.number("hwmon/*/freq2_input") / million,
		PowerW:         cmp.Or(c.number("hwmon/*/power1_input", "hwmon/*/power1_average")/million, c.powerByEnergy(time.Now())),
		BusyPercent:    c.number("gpu_busy_percent"),
		Throttle:       c.throttle(),
	}
	r.TemperatureC, r.MemoryTemperatureC = c.temperatures("input")
	return nilIfEmpty(r)
}

// temperatures returns one attribute's highest value among the chip's sensors, and among the memory's.
func (c *sysfsCard) temperatures(attribute string) (chip, memory float64) {
	for _, path := range c.find("hwmon/*/temp*_" + attribute) {
		label, degrees := textOf(strings.TrimSuffix(path, attribute)+"label"), leadingNumber(textOf(path))/thousand
		if label == "mem" || strings.HasPrefix(label, "vram") {
			memory = max(memory, degrees)
		} else {
			chip = max(chip, degrees)
		}
	}
	return chip, memory
}

// powerByEnergy returns the mean since the counter was last noted, which is at least some 50 ms ago.
func (c *sysfsCard) powerByEnergy(now time.Time) float64 {
	if span := now.Sub(c.joulesAt); span >= 50*time.Millisecond {
		joules := c.number("hwmon/*/energy1_input", "hwmon/*/energy2_input") / million
		if c.watts = 0; c.joules > 0 && joules > c.joules {
			c.watts = (joules - c.joules) / span.Seconds()
		}
		c.joules, c.joulesAt = joules, now
	}
	return c.watts
}

// throttle has only Intel's reasons. amdgpu keeps its own in a binary table that differs by chip.
func (c *sysfsCard) throttle() (reasons []record.Throttle) {
	for reason, names := range map[record.Throttle][]string{
		record.ThrottlePower:    {"pl[124]", "vr_tdc"},
		record.ThrottleThermal:  {"thermal", "ratl", "vr_thermalert"},
		record.ThrottleHardware: {"prochot"},
	} {
		if slices.ContainsFunc(names, func(name string) bool {
			return c.number("drm/card*/gt/gt0/throttle_reason_"+name, "tile0/gt0/freq0/throttle/reason_"+name) > 0
		}) {
			reasons = append(reasons, reason)
		}
	}
	slices.Sort(reasons)
	return reasons
}

func (c *sysfsCard) Survey() *record.Telemetry {
	t := &record.Telemetry{
		Source:             "sysfs",
		PowerLimitW:        c.sustainedPowerLimit() / million,
		DefaultPowerLimitW: c.number("hwmon/*/power1_cap_default", "hwmon/*/power[12]_rated_max") / million,
		MaxClockMHz:        c.number("drm/card*/gt_RP0_freq_mhz", "tile0/gt0/freq0/rp0_freq"),
		MaxMemoryClockMHz:  c.maxMemoryClock(),
		Link:               c.Link(),
		Before:             c.counts(),
	}
	t.SlowdownC, _ = c.temperatures("crit")
	t.After = t.Before
	return t
}

// sustainedPowerLimit is amdgpu's power1_cap. On Intel's xe, that file holds the limit for bursts.
func (c *sysfsCard) sustainedPowerLimit() float64 {
	if vendorOf(c.dir) == intel {
		return c.number("hwmon/*/power[12]_max")
	}
	return c.number("hwmon/*/power[12]_max", "hwmon/*/power1_cap")
}

// maxMemoryClock reads amdgpu's list of states, such as "3: 1000Mhz *". It gives 0 for a partition of a card.
func (c *sysfsCard) maxMemoryClock() (mhz float64) {
	if mode := textOf(filepath.Join(c.dir, "current_compute_partition")); mode != "" && mode != "SPX" {
		return 0
	}
	for word := range strings.FieldsSeq(strings.ToLower(textOf(filepath.Join(c.dir, "pp_dpm_mclk")))) {
		if number, isClock := strings.CutSuffix(word, "mhz"); isClock {
			mhz = max(mhz, leadingNumber(number))
		}
	}
	return mhz
}

// Link reads the card's link to its slot. AMD's and Intel's cards have a switch of their own, behind
// which the GPU's link is only nominal, so this goes up through the bridges of the card's vendor.
func (c *sysfsCard) Link() record.Link {
	read := func(dir, name string) float64 { return leadingNumber(textOf(filepath.Join(dir, name))) }
	end, vendor := c.dir, vendorOf(c.dir)
	ofVendor := func(port string) bool {
		// Vega 10's switch has the id of AMD's chipsets, whose ports are narrower than a GPU's.
		if vendor == amdGraphics && vendorOf(port) == amd {
			return read(port, "max_link_width") == read(c.dir, "max_link_width")
		}
		return vendor != "" && vendorOf(port) == vendor
	}
	// A switch has two ports on the way, and a slot's own port lies above it.
	if upstream := filepath.Dir(filepath.Dir(end)); ofVendor(filepath.Dir(end)) && ofVendor(upstream) {
		end = upstream
	}
	best := func(name string) float64 {
		return min(read(end, name), cmp.Or(read(filepath.Dir(end), name), math.Inf(1)))
	}
	// Linux gives a width of 255 to a device that has no link.
	const widest = 32
	if read(end, "max_link_width") > widest {
		return record.Link{}
	}
	generation := func(gigatransfers float64) int {
		return slices.Index([]float64{2.5, 5, 8, 16, 32, 64}, gigatransfers) + 1
	}
	return record.Link{
		Generation: generation(read(end, "current_link_speed")), MaxGeneration: generation(best("max_link_speed")),
		Width: int(read(end, "current_link_width")), MaxWidth: int(best("max_link_width")),
	}
}

func (c *sysfsCard) counts() record.Counts {
	counts := record.Counts{}
	// Each of amdgpu's blocks has a file of lines such as "ce: 3". An MI300 may have aca_BLOCK in its place.
	paths := c.find("ras/*_err_count")
	for _, path := range c.find("ras/aca_*") {
		usual := filepath.Join(c.dir, "ras", strings.TrimPrefix(filepath.Base(path), "aca_")+"_err_count")
		if textOf(usual) == "" {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		for line := range strings.Lines(textOf(path)) {
			kind, count, _ := strings.Cut(strings.TrimSpace(line), ": ")
			if counter, known := map[string]record.Counter{"ce": record.CorrectedECC, "ue": record.UncorrectedECC}[kind]; known {
				counts[counter] += int64(leadingNumber(count))
			}
		}
	}
	if replays := textOf(filepath.Join(c.dir, "pcie_replay_count")); replays != "" {
		counts[record.Replays] = int64(leadingNumber(replays))
	}
	return counts
}

func (c *sysfsCard) FreeMemory() int {
	return int(max(0, c.number("mem_info_vram_total")-c.number("mem_info_vram_used")))
}
