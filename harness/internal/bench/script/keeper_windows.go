package script

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A keeper puts the worker into a job object, which the command's processes inherit. Windows ends them all
// when the worker ends, since that closes the job's only handle.
type keeper struct{}

func startKeeper(string) (keeper, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return keeper{}, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return keeper{}, err
	}
	return keeper{}, windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

func (keeper) adopt(*exec.Cmd) {}

func (keeper) dismiss() {}
