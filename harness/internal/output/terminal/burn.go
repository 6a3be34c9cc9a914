package terminal

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// mostFaultsShown keeps a card that fails in every execution from flooding a log.
const mostFaultsShown = 10

// A BurnLines shows burns as they go: a live line for each device on a terminal, and elsewhere a line
// now and then. Faults are written at once, and stay.
type BurnLines struct {
	w        io.Writer
	live     bool
	interval time.Duration

	mutex   sync.Mutex
	devices []burnLine
	// drawn counts the lines on the terminal.
	drawn int
}

type burnLine struct {
	text    string
	written time.Time
	faults  int
}

// NewBurnLines returns a display for burns of this length on this many devices.
func NewBurnLines(w io.Writer, devices int, duration time.Duration) *BurnLines {
	l := &BurnLines{w: w, live: IsTerminal(w) && os.Getenv("TERM") != "dumb", devices: make([]burnLine, devices)}
	if l.interval = time.Second / 2; !l.live {
		l.interval = min(max(duration/60, 10*time.Second), 10*time.Minute)
	}
	for i := range l.devices {
		l.devices[i].written = time.Now()
	}
	return l
}

// Show takes the latest of the device at this place.
func (l *BurnLines) Show(place int, device record.Device, c *record.Case, latest record.BurnPoint, faults []record.BurnEvent) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	line, name := &l.devices[place], fmt.Sprintf("device %d", device.Index)
	for _, fault := range faults {
		if line.faults++; line.faults <= mostFaultsShown {
			l.say(fmt.Sprintf("%s: %s: %s\n    %s", name, units.Text(c.ID), units.Fault(fault), strings.ReplaceAll(units.Text(fault.Message), "\n", "\n    ")))
		} else if line.faults == mostFaultsShown+1 {
			l.say(name + ": further faults are counted, and the result has their times")
		}
	}
	parts := []string{
		name, units.Clock(latest.At), fmt.Sprintf("faults %d", c.Burn.Faults()),
		units.BurnRate(latest.Rate, c.Burn.Unit), units.Reading(&latest.Reading), units.Text(c.ID),
	}
	line.text = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
	if time.Since(line.written) < l.interval {
		return
	}
	if line.written = time.Now(); l.live {
		l.draw()
	} else {
		l.say(line.text)
	}
}

// Say writes a message above the live lines.
func (l *BurnLines) Say(text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.say(units.Text(text))
}

func (l *BurnLines) say(text string) {
	fmt.Fprintf(l.w, "%ssuite: %s\n", l.wipe(), text)
}

func (l *BurnLines) draw() {
	frame := l.wipe()
	for _, line := range l.devices {
		if line.text != "" {
			frame += "\r" + line.text + "\r\n"
			l.drawn++
		}
	}
	fmt.Fprint(oneLineOf(l.w), frame)
}

// wipe returns what moves the cursor up to the first live line, and clears the screen below it.
func (l *BurnLines) wipe() (codes string) {
	if l.drawn > 0 {
		codes, l.drawn = fmt.Sprintf("\x1b[%dF\x1b[J", l.drawn), 0
	}
	return codes
}

// End wipes the live lines.
func (l *BurnLines) End() { fmt.Fprint(l.w, l.wipe()) }

// Burns writes the summary of each device's burn, with a column for each case, and then its messages.
func Burns(w io.Writer, results []*record.Result) {
	const columns = 4
	for i, result := range results {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "Device %d: %s\n", result.Device.Index, units.Device(result.Device))
		for cases := range slices.Chunk(result.Cases, columns) {
			fmt.Fprintln(w)
			burnTable(w, cases)
		}
		messages(w, result.Cases)
	}
}

func burnTable(w io.Writer, cases []*record.Case) {
	header, rows := []any{"case"}, [][]any{{"status"}}
	for i, c := range cases {
		header, rows[0] = append(header, units.Text(c.ID)), append(rows[0], status(w, c.Status))
		for at, figure := range units.BurnFigures(c) {
			if i == 0 {
				rows = append(rows, []any{figure.Name})
			}
			rows[1+at] = append(rows[1+at], figure.Value)
		}
	}
	Table(w, header, slices.DeleteFunc(rows, func(row []any) bool {
		return !slices.ContainsFunc(row[1:], func(cell any) bool { return cell != "" })
	}))
}
