//go:build unix

package lock

import (
	"golang.org/x/sys/unix"
)

// announce takes a shared lock on one byte of the folder itself, which any user who can read it may
// do, and reports whether another process holds one there.
func (p *Presence) announce(folder string, offset int64) bool {
	// Closing any descriptor of a folder would drop all this process's locks on it.
	descriptor, isOpen := p.handles[folder]
	if !isOpen {
		var err error
		if descriptor, err = unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err != nil {
			return false
		}
		p.handles[folder] = descriptor
	}
	ours := unix.Flock_t{Type: unix.F_RDLCK, Start: offset, Len: 1}
	theirs := unix.Flock_t{Type: unix.F_WRLCK, Start: offset, Len: 1}
	return unix.FcntlFlock(uintptr(descriptor), unix.F_SETLK, &ours) == nil &&
		unix.FcntlFlock(uintptr(descriptor), unix.F_GETLK, &theirs) == nil && theirs.Type != unix.F_UNLCK
}
