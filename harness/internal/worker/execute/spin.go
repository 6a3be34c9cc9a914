package execute

import (
	"cmp"

	"clsuite/harness/internal/device/opencl"
)

// A Spinner is a kernel of one work-item that keeps the device busy for a number of loop iterations.
type Spinner struct{ kernel Kernel }

// NewSpinner prepares that kernel.
func (s *Session) NewSpinner() (*Spinner, error) {
	kernel, err := s.HarnessKernel("spin")
	if err != nil {
		return nil, err
	}
	sink, err := s.context.NewBuffer(4)
	if err != nil {
		return nil, err
	}
	return &Spinner{kernel}, kernel.SetBuffer(0, sink)
}

func (s *Spinner) start(turns uint32) (event opencl.Event, err error) {
	queue := s.kernel.session.mainQueue
	if err = s.kernel.SetWords(1, turns); err == nil {
		err = queue.Launch(s.kernel.Kernel, nil, []int{1}, nil, nil, &event)
	}
	return event, cmp.Or(err, queue.Flush())
}

// Time runs the kernel alone, and returns its time by the device's clock.
func (s *Spinner) Time(turns uint32) (ns int64, err error) {
	event, err := s.start(turns)
	defer event.Release()
	if err := cmp.Or(err, s.kernel.session.mainQueue.Finish()); err != nil {
		return 0, err
	}
	start, end, err := event.Times()
	return end - start, err
}

// RunBehind starts the kernel, and runs the session's steps behind it.
func (s *Spinner) RunBehind(turns uint32, options Options) (t Timing, err error) {
	event, err := s.start(turns)
	defer event.Release()
	if options.blocker = &event; err == nil {
		t, err = s.kernel.session.Run(options)
	}
	if err == nil {
		// This tells whether the kernel failed.
		_, _, err = event.Times()
	}
	return t, err
}
