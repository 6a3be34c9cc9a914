//go:build !linux

package hostnoise

// Elsewhere a thread cannot choose its core, so the cores are taken as they are.

func allowedCores() (restore func(), cores []int) { return func() {}, nil }

func moveTo(int) {}

// AwaitRest does nothing here.
func AwaitRest() {}
