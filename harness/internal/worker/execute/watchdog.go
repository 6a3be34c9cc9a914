package execute

import (
	"errors"
	"fmt"
	"time"

	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
)

// shortestWatchdog is a little under the 2 s after which Windows resets a card. Linux's GPU drivers wait longer.
const shortestWatchdog = 1500 * time.Millisecond

// blameWatchdog explains an OpenCL error that ended an execution after it had run for that long. The error's
// code does not tell a reset from a stray access, and only NVIDIA reports whether a card has a time limit.
func blameWatchdog(err error, device record.Device, ran time.Duration) error {
	const advice = "Take a smaller dataset, or a card without a display"
	switch {
	case device.Type != "gpu" || ran < shortestWatchdog || !errors.As(err, new(opencl.Code)):
		return err
	case device.Watchdog:
		return fmt.Errorf("%w\nthe kernels had run for %.1f s, and this card has a time limit: "+
			"the display's watchdog has probably ended them. %s", err, ran.Seconds(), advice)
	case device.NvidiaSM == 0:
		return fmt.Errorf("%w\nthe kernels had run for %.1f s, so a watchdog may have ended them: "+
			"the system's log would show a reset of the GPU. %s", err, ran.Seconds(), advice)
	}
	return err
}
