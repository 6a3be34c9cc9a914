package record

import "testing"

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		if _, err := Read("../analysis/fleet/testdata/h100-2026-12-25T20.json"); err != nil {
			b.Fatal(err)
		}
	}
}
