//go:build !linux

package quiet

// Probe returns 0, because a thread cannot choose its core here.
func Probe() int64 { return 0 }

// KeepAwake does nothing here.
func KeepAwake() (stop func()) { return func() {} }
