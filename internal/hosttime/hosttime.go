// Package hosttime reads the host's finest clock, for intervals that may be shorter than a timer tick.
package hosttime

import "time"

// Since returns the time that has passed since a reading of Now.
func Since(then time.Time) time.Duration { return Now().Sub(then) }
