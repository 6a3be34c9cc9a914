package harness

import (
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
)

// Along returns a dimension for Shaped. Its name is singular, as in "row".
func Along(name string, length int) verify.Dimension {
	return verify.Dimension{Name: name, Length: length}
}

// Shaped makes messages give a wrong element by its coordinates, such as its row and column. The last dimension
// varies fastest, so a column-major matrix has Along("column", n), Along("row", m). Shaped returns b.
func (b *Buffer[T]) Shaped(shape ...verify.Dimension) *Buffer[T] {
	count := 1
	for _, d := range shape {
		count *= max(d.Length, 0)
	}
	if count != b.declared.Count {
		job.Fault("%s has %d elements, and the shape %v has %d", b.declared.Name, b.declared.Count, shape, count)
	}
	b.declared.Dimensions = shape
	return b
}
