package flags

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestANumberIsReadOrRefusedInPlainWords(t *testing.T) {
	const badTime, badNumber = "write a time with its unit", "write a whole number"
	for given, want := range map[string]string{
		"--duration=90s": "--duration=1m30s", "--duration=1d": "--duration=24h0m0s",
		"--duration=1.5d30m": "--duration=36h30m0s", "--patience=0": "--patience=0s",
		"--duration=60": badTime, "--duration=01:00:00": badTime, "--timeout=1d2": badTime, "--timeout=.d": badTime,
		"--duration=999999d": badTime,
		"--rounds=3":         "--rounds=3", "--rounds=1.5": badNumber, "--seed=": badNumber,
		"--seed=99999999999999999999": "too many digits",
	} {
		set := pflag.NewFlagSet("", pflag.ContinueOnError)
		o := Defaults().Register(set, Building|Timing|Burning)
		err := set.Parse([]string{given})
		got := strings.Join(o.ForNodes(), " ")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", given, got, want)
		}
	}
}
