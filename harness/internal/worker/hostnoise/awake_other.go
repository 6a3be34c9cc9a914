//go:build !(linux && amd64)

package hostnoise

// KeepAwake does nothing here.
func KeepAwake() (stop func()) { return func() {} }
