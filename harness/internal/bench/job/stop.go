package job

import (
	"fmt"

	"clsuite/harness/internal/record"
)

// A Stop ends a round early. A declaration panics with one, to end the driver too.
type Stop struct {
	Status  record.Status
	Message string
	// BadInput blames what the user gave, which ends the run.
	BadInput bool
	// RuledOut marks a made-up size that the manifest does not allow.
	RuledOut bool
}

func (s Stop) Error() string { return s.Message }

// Skip ends the driver, and the case as skipped.
func Skip(format string, args ...any) {
	panic(Stop{Status: record.Skipped, Message: fmt.Sprintf(format, args...)})
}

// Fault ends the driver for a mistake of its own.
func Fault(format string, args ...any) {
	panic(Stop{Status: record.Error, Message: fmt.Sprintf(format, args...)})
}

// Refuse ends the driver, and the run, for bad input.
func Refuse(format string, args ...any) {
	panic(Stop{Status: record.Error, Message: fmt.Sprintf(format, args...), BadInput: true})
}

// Catch turns the panic of a Stop into the error of the function that defers it.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Stop:
		*err = cause
	default:
		panic(cause)
	}
}
