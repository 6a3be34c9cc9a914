package units

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"clsuite/harness/internal/record"
)

// Device names a device and its runtime.
func Device(d record.Device) string {
	return Text(fmt.Sprintf("%s (%s; %s %s)", d.Name, d.Type, d.Platform, d.DriverVersion))
}

// Text replaces the control characters with which a log or a name could steer a terminal.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '?'
		}
		return r
	}, text)
}

// Started writes when a run began.
func Started(result *record.Result) string {
	if result.Started.IsZero() {
		return "an unknown time"
	}
	return result.Started.UTC().Format(time.DateTime) + " UTC"
}
