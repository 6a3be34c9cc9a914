package record

import "testing"

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		if _, err := Read("../../../results/published/h100.json"); err != nil {
			b.Fatal(err)
		}
	}
}
