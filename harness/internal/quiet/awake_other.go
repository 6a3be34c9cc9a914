//go:build !(linux && amd64)

package quiet

// KeepAwake does nothing here.
func KeepAwake() (stop func()) { return func() {} }
