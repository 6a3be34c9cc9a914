package measure

import (
	"fmt"

	"golang.org/x/sys/windows"
)

// systemName gives the version of Windows, in which a build from 22000 on is Windows 11.
func systemName() string {
	version := windows.RtlGetVersion()
	name := fmt.Sprintf("Windows %d.%d.%d", version.MajorVersion, version.MinorVersion, version.BuildNumber)
	if underWine() {
		name += " under Wine"
	}
	return name
}

func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}
