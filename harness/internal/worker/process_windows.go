package worker

import (
	"os"

	"golang.org/x/sys/windows"
)

// prepareProcess hides stdin from the libraries that are loaded later; os.Stdin keeps its handle. A DLL's C runtime
// queries stdin as it starts, and Windows holds that query back while another thread waits in a read of the pipe.
func prepareProcess() { _ = windows.SetStdHandle(windows.STD_INPUT_HANDLE, 0) }

func abandon() { os.Exit(1) }
