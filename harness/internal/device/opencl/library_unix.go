//go:build unix

package opencl

import (
	"runtime"
	"sync"
	"syscall"

	"github.com/ebitengine/purego"
)

func usualLibrary() string {
	if runtime.GOOS == "darwin" {
		return "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	}
	return "libOpenCL.so.1"
}

func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

var fflush = sync.OnceValue(func() (call func(stream uintptr) int32) {
	purego.RegisterLibFunc(&call, purego.RTLD_DEFAULT, "fflush")
	return call
})

// FlushStreams flushes the C library's streams. It buffers stdout, since that is a pipe in a worker.
func FlushStreams() { fflush()(0) }

// signalAction is larger than any C library's struct sigaction, whose fields we never read.
type signalAction [32]uint64

var sigaction = sync.OnceValue(func() (call func(signal int32, action, previous *signalAction) int32) {
	purego.RegisterLibFunc(&call, purego.RTLD_DEFAULT, "sigaction")
	return call
})

// keepSignalHandlers returns a function that puts the present handlers back.
//
// The LLVM inside PoCL installs handlers that do not run on Go's signal stack, which crashes the
// process at random. SIGFPE stays with the runtime: PoCL needs it to survive a kernel's integer
// division by zero, and Go does not.
func keepSignalHandlers() (restore func()) {
	const standardSignals = 32
	saved := map[int32]*signalAction{}
	for signal := int32(1); signal < standardSignals; signal++ {
		action := new(signalAction)
		if signal != int32(syscall.SIGFPE) && sigaction()(signal, nil, action) == 0 {
			saved[signal] = action
		}
	}
	return func() {
		for signal, action := range saved {
			sigaction()(signal, action, nil)
		}
	}
}
