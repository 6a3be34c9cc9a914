package specimen

import (
	"cmp"
	"encoding/gob"
	"os"
)

// An Outcome is what a launch left behind.
type Outcome struct {
	// Parameters are the kernel's, if Oclgrind ran it.
	Parameters []Parameter
	// Changed has the bytes of each buffer that the launch changed.
	Changed map[string][]byte
}

// Of returns a buffer's bytes after the launch.
func (o Outcome) Of(b Buffer) []byte {
	if changed, found := o.Changed[b.Name]; found {
		return changed
	}
	return b.Bytes
}

// Save writes a file for another process. Buffers can be too large for a worker's messages.
func Save[T Specimen | Sequence | Outcome](path string, value T) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or(gob.NewEncoder(file).Encode(value), file.Close())
}

// Load reads what Save wrote.
func Load[T Specimen | Sequence | Outcome](path string) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	err = gob.NewDecoder(file).Decode(&value)
	return value, err
}
