// Package lock has the advisory locks between processes. A lock ends with its process, however that ends.
package lock

import (
	"context"
	"hash/fnv"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Exclusive takes the lock whose file is at path. If another process holds it, Exclusive calls
// waiting, and waits until ctx ends.
func Exclusive(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	const poll = 5 * time.Millisecond
	file := flock.New(path, flock.SetPermissions(0o666))
	locked, err := file.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = file.TryLockContext(ctx, poll)
	}
	unlock = func() { _ = file.Close() }
	if err != nil {
		unlock()
	}
	return unlock, err
}

// A Presence tells other processes which things this one uses, without keeping them out and without
// leaving a file. A process needs one, and its zero value is ready.
type Presence struct {
	mutex sync.Mutex
	// handles stay open until the process ends.
	handles map[string]int
}

// Announce takes a shared lock on a name within a folder, and reports whether another process holds
// one too. It reports false where the system cannot tell.
func (p *Presence) Announce(folder, name string) (contested bool) {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.handles == nil {
		p.handles = map[string]int{}
	}
	// On Unix the key is an offset, which is signed, and needs room for the byte behind it.
	return p.announce(folder, int64(hash.Sum64()>>2))
}
