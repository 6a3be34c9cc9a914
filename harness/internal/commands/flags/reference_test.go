package flags

import (
	"slices"
	"testing"

	"clsuite/harness/internal/record"

	"github.com/spf13/pflag"
)

func TestReferenceSide(t *testing.T) {
	parse := func(args ...string) (*record.Settings, error) {
		set := pflag.NewFlagSet("", pflag.ContinueOnError)
		o := Defaults().Register(set, Building|Referring)
		if err := set.Parse(args); err != nil {
			t.Fatal(err)
		}
		return o.Reference(o.Settings)
	}
	if side, err := parse("--device=gpu"); side != nil || err != nil {
		t.Errorf("without a reference: %v, %v", side, err)
	}
	if _, err := parse("--reference-env=good/"); err == nil {
		t.Error("a variable without a name passes")
	}
	side, err := parse("--device=gpu", "--reference-env=A=1", "--reference-env=B=")
	if err != nil || side.Device != "" || !slices.Equal(side.Env, []string{"A=1", "B="}) {
		t.Errorf("with variables: %+v, %v", side, err)
	}
	side, err = parse("--device=gpu", "--reference-device=cpu")
	if err != nil || side.Device != "cpu" || side.ReferenceDevice != "" {
		t.Errorf("with a device: %+v, %v", side, err)
	}
}
