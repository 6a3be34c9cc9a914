package runner

import (
	"bytes"
	"slices"
	"testing"
)

// However a flood is cut into writes, it is dropped and the reply behind it is kept.
func FuzzAfterMarker(f *testing.F) {
	marker := []byte("MARKER")
	f.Add(bytes.Repeat([]byte("MARKE"), 100), []byte(`{"Refusal": ""}`), uint8(3))
	f.Add([]byte{}, []byte("MARKER"), uint8(0))
	f.Fuzz(func(t *testing.T, flood, reply []byte, piece uint8) {
		if bytes.Contains(flood, marker) {
			t.Skip()
		}
		stdout := &afterMarker{marker: marker}
		for data := range slices.Chunk(slices.Concat(flood, marker, reply), int(piece)+1) {
			if _, _ = stdout.Write(data); !stdout.found && len(stdout.kept) > len(marker) {
				t.Fatalf("%d bytes of the flood are kept", len(stdout.kept))
			}
		}
		if !stdout.found || !bytes.Equal(stdout.kept, reply) {
			t.Errorf("kept %q, want %q", stdout.kept, reply)
		}
	})
}
