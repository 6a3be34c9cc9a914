package record

import (
	"encoding/json"
	"fmt"
	"math"
)

// Samples are the times of a round's executions, in nanoseconds.
type Samples []int64

// UnmarshalJSON also takes fractions, which a script that scales the times leaves behind.
func (s *Samples) UnmarshalJSON(data []byte) error {
	var times []float64
	if err := json.Unmarshal(data, &times); err != nil {
		return err
	}
	*s = nil
	for _, ns := range times {
		if math.Abs(ns) >= math.MaxInt64 {
			return fmt.Errorf("a sample of %g ns is out of range", ns)
		}
		*s = append(*s, int64(math.Round(ns)))
	}
	return nil
}
