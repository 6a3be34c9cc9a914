package lock

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// announce holds a named event, which exists as long as any process holds it, and reports whether it existed before.
func (p *Presence) announce(folder string, key int64) bool {
	folder, _ = filepath.Abs(folder)
	name := fmt.Sprintf(`Global\clsuite-%.8x-%x`, sha256.Sum256([]byte(strings.ToLower(folder))), key)
	if held := p.handles[name]; held != 0 {
		_ = windows.CloseHandle(windows.Handle(held))
	}
	event, err := windows.CreateEvent(nil, 0, 0, windows.StringToUTF16Ptr(name))
	p.handles[name] = int(event)
	// Another user's event cannot be opened.
	return errors.Is(err, windows.ERROR_ALREADY_EXISTS) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
