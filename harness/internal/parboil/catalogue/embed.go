package catalogue

import _ "embed"

// parboilTOML lists Parboil's sets, with their files, checksums and addresses.
//
//go:embed parboil.toml
var parboilTOML string
