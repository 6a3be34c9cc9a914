package hosttime

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32  = windows.NewLazySystemDLL("kernel32.dll")
	counter   = kernel32.NewProc("QueryPerformanceCounter")
	frequency = query(kernel32.NewProc("QueryPerformanceFrequency"))

	origin, originCount = time.Now(), query(counter)
)

// Now reads the performance counter. On Windows, time.Now only moves with the timer interrupt, every 0.5 to 16 ms.
func Now() time.Time {
	count := query(counter) - originCount
	return origin.Add(time.Duration(count/frequency)*time.Second + time.Duration(count%frequency*int64(time.Second)/frequency))
}

// query calls one of the two functions, which have not been able to fail since Windows XP.
func query(function *windows.LazyProc) (value int64) {
	_, _, _ = syscall.SyscallN(function.Addr(), uintptr(unsafe.Pointer(&value)))
	return value
}
