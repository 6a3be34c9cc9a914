package cli

import "runtime/debug"

// release is set by scripts/release, through the linker.
var release string

// version returns the release's name, else the commit that Go recorded, else "devel".
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
