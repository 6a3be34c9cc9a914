package peak

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
	"clsuite/internal/imitate"
)

func onePass(file string) suitetest.Edit {
	return suitetest.Edit{File: file, Old: "pass = 0", New: "pass = 1"}
}

// The variants have one source, so they take turns.
func TestSkippedHundredthIsWrong(t *testing.T) {
	suitetest.Skips(t, map[string]suitetest.Path{
		"floats":   {Variant: "portable", Params: "limit=fp32 passes=100", Mistake: onePass("arithmetic.cl")},
		"integers": {Variant: "cpu", Params: "limit=int32 passes=100", Mistake: onePass("arithmetic.cl")},
		"local":    {Variant: "portable", Params: "limit=local passes=100", Mistake: onePass("local.cl")},
		"global": {
			Variant: "cpu", Params: "limit=global",
			Mistake: suitetest.Edit{File: "global.cl", Old: "STREAM_STORE(", New: "if (k % 100 != 73) STREAM_STORE("},
		},
		"launch": {
			Variant: "cpu", Params: "limit=launch launches=100",
			Mistake: suitetest.Edit{
				File: "peak.cl", Old: "counts[launch] =", New: "if (launch != 73) counts[launch] =",
			},
		},
	})
}

// Floats hold these whole numbers as exactly as halves do.
const halvesAsFloats = `typedef float2 halves;
#define to_halves
#define to_floats
#define half_step(x, factor, addend) ((x) * (factor) + (addend))
#elif 0
`

// PoCL has neither halves nor dot products, so plain C stands in for NVIDIA's instructions.
func TestSkippedHundredthOfNarrowArithmeticIsWrong(t *testing.T) {
	nvidia := imitate.Env(t, "SHIM_NVIDIA_SM=90")
	for limit, standIn := range map[string]suitetest.Edit{
		"fp16": {File: "half.cl", Old: "// NVIDIA's compiler has no", New: halvesAsFloats + "//"},
		"int8": {
			File: "arithmetic.cl", Old: `asm("dp4a`,
			New: "int4 p = convert_int4(as_char4(a)) * convert_int4(as_char4(b)); sum += p.x + p.y + p.z + p.w; //",
		},
	} {
		check := func(edits ...suitetest.Edit) suitetest.Outcome {
			return suitetest.Command(t, nvidia, "check", "--benchmarks", suitetest.Edited(t, edits...),
				"--variant", "portable", "--param", "passes=100", "--case", "*/small/limit="+limit+",passes=100")
		}
		check(standIn).AllPass(t)
		if short := check(standIn, onePass(standIn.File)); len(short.Cases) != 1 || short.Cases[0].Status != "wrong" {
			t.Errorf("%s with a missing pass gives %+v", limit, short)
		}
		// The steps of halves go up and down, and must not cancel.
		if limit == "fp16" {
			fewerSteps := suitetest.Edit{File: "half.cl", Old: "pair < STEPS / 2", New: "pair < STEPS / 2 - 2"}
			if short := check(standIn, fewerSteps); len(short.Cases) != 1 || short.Cases[0].Status != "wrong" {
				t.Errorf("fp16 with missing steps gives %+v", short)
			}
		}
	}
}
