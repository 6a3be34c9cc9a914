package opencl

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func usualLibrary() string { return "OpenCL.dll" }

func openLibrary(name string) (uintptr, error) {
	search := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	// These flags take no relative path. A runtime keeps the libraries that it needs beside it.
	if whole, err := filepath.Abs(name); err == nil && filepath.Base(name) != name {
		name, search = whole, search|windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	library, err := windows.LoadLibraryEx(name, 0, search)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func keepSignalHandlers() (restore func()) { return func() {} }

// FlushStreams flushes the streams of the shared C library. A runtime that links its own must flush that itself.
func FlushStreams() {
	if fflush := windows.NewLazySystemDLL("ucrtbase.dll").NewProc("fflush"); fflush.Find() == nil {
		_, _, _ = fflush.Call(0)
	}
}
