package check

import (
	"fmt"
	"time"

	"clsuite/harness/internal/stats"
	"clsuite/internal/hosttime"
)

const (
	// Kernels remember their answer if their first execution on a new input is this many times slower than
	// later ones, on this many inputs in a row.
	mostSlowdown, inputsInARow = 5, 3
	// A busy machine can cause such a slowdown by chance, so this many inputs must show it if there is time.
	inputsBeyondChance = 12
	// briefLook bounds the time spent on inputs that give no evidence either way.
	briefLook = 2 * time.Second
)

// An InputTimer times the kernels on new inputs, in nanoseconds.
type InputTimer interface {
	// AfterUpload makes the input with this number, uploads it, and times one execution. It does all of
	// that also for an input that the buffers hold already.
	AfterUpload(number int) (float64, error)
	// Steady returns the time that samples on the present input would give.
	Steady() (float64, error)
}

// RememberedAnswer looks for kernels that compute their answer once for each input, and then repeat it.
// It returns the evidence, or "". sampled is the time that the case would report.
//
// A first execution is held against one that follows the same work of the host and the same upload. Cold
// caches, low clocks and a busy machine are then as likely to slow one as the other. None of them can make
// an execution fast, so a single fast first execution clears the kernels.
func RememberedAnswer(timer InputTimer, sampled float64, patience time.Duration) (string, error) {
	began := hosttime.Now()
	var firsts, laters []float64
	for number, inARow := 1, 0; ; number++ {
		first, later, err := timeInput(timer, number, sampled)
		if err != nil || later == 0 {
			return "", err
		}
		if inARow++; first > mostSlowdown*later {
			firsts, laters = append(firsts, first), append(laters, later)
		} else {
			inARow = 0
		}
		slow, unclear, spent := len(firsts), number-len(firsts), hosttime.Since(began)
		switch {
		case inARow >= inputsInARow && (slow >= inputsBeyondChance || spent > patience):
			return fmt.Sprintf("the kernels remember their answer: on %d new inputs, the first execution took "+
				"%.0f times as long as a later one", slow, stats.Median(firsts)/stats.Median(laters)), nil
		case unclear > slow && (unclear >= inputsInARow || spent > briefLook),
			unclear >= inputsBeyondChance, inARow == 0 && spent > patience:
			return "", nil
		}
	}
}

// timeInput leaves later at 0 if the first execution is fast enough to clear the kernels.
func timeInput(timer InputTimer, number int, sampled float64) (first, later float64, err error) {
	if first, err = timer.AfterUpload(number); err != nil || first <= mostSlowdown*sampled {
		return first, 0, err
	}
	// This input may be harder than the timed one.
	if steady, err := timer.Steady(); err != nil || first <= mostSlowdown*steady {
		return first, 0, err
	}
	if later, err = timer.AfterUpload(number); err == nil {
		// The next first execution must follow the same work as this later one did.
		_, err = timer.Steady()
	}
	return first, later, err
}
