package datasets

import _ "embed"

// Catalogue is the TOML text that lists Parboil's sets, with their files, checksums and addresses.
//
//go:embed parboil.toml
var Catalogue string
