package flags

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
)

// Reference returns the settings of the reference side, which the Referring flags name: those of the side under
// test, with the reference's variables and device. It returns nil if no flag names a reference.
func (o *Options) Reference(tested record.Settings) (*record.Settings, error) {
	if err := CheckVariables("reference-env", o.referenceEnv); err != nil || !o.Gave(Referring) {
		return nil, err
	}
	reference := tested
	reference.Env = slices.Clone(o.referenceEnv)
	reference.Device, reference.ReferenceDevice = o.Settings.ReferenceDevice, ""
	return &reference, nil
}

// CheckVariables refuses the values of a flag that are not of the form K=V.
func CheckVariables(flag string, pairs []string) error {
	for _, pair := range pairs {
		if name, _, found := strings.Cut(pair, "="); !found || name == "" {
			return fmt.Errorf("--%s %q: write K=V", flag, pair)
		}
	}
	return nil
}
