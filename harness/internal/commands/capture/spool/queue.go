package spool

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"clsuite/harness/internal/fileio/lock"
)

// A Queue is the part of a spool that gets every launch, for a reader that works while the program runs. The layer
// holds the program back while too much waits there. See layer/c/queue.c.
//
// queue/ORDER.KEY.CHARGE is a launch, where CHARGE is the room that it counts for. The file "freed" holds the sum of the
// charges that the reader has dropped, and the reader keeps it locked.
type Queue struct {
	spool  Spool
	freed  *os.File
	total  uint64
	unlock func()
}

// An Entry is a launch in the queue.
type Entry struct {
	// Order counts the launches of all wanted kernels, from 1.
	Order uint64
	// Kernel has only its key, its name and the launch's file.
	Kernel Kernel

	charge uint64
}

// OpenQueue makes the layer record every launch. Call it before the program starts.
func (s Spool) OpenQueue(ctx context.Context) (q *Queue, err error) {
	q = &Queue{spool: s}
	if err := os.Mkdir(filepath.Join(s.Dir, "queue"), 0o700); err != nil {
		return nil, err
	}
	if q.freed, err = os.Create(filepath.Join(s.Dir, "freed")); err != nil {
		return nil, err
	}
	if q.unlock, err = lock.Exclusive(ctx, q.freed.Name(), func() {}); err != nil {
		_ = q.freed.Close()
		return nil, err
	}
	return q, nil
}

// Close lets the program run on without being recorded.
func (q *Queue) Close() {
	q.unlock()
	_ = q.freed.Close()
}

// Waiting returns the launches that have finished, oldest first.
func (q *Queue) Waiting() (entries []Entry, err error) {
	files, err := os.ReadDir(filepath.Join(q.spool.Dir, "queue"))
	names := map[string]string{}
	for _, file := range files {
		var e Entry
		var key uint64
		// A file that is being written has a longer name.
		if _, err := fmt.Sscanf(file.Name()+"\n", "%x.%x.%x\n", &e.Order, &key, &e.charge); err != nil {
			continue
		}
		e.Kernel = Kernel{Key: fmt.Sprintf("%016x", key), File: filepath.Join(q.spool.Dir, "queue", file.Name())}
		if names[e.Kernel.Key] == "" {
			t, err := readTally(filepath.Join(q.spool.Dir, e.Kernel.Key))
			if err != nil {
				return nil, err
			}
			names[e.Kernel.Key] = text(t.Name[:])
		}
		e.Kernel.Name = names[e.Kernel.Key]
		entries = append(entries, e)
	}
	return entries, err
}

// Drop removes a launch, and so makes room for another.
func (q *Queue) Drop(e Entry) error {
	if err := os.Remove(e.Kernel.File); err != nil {
		return err
	}
	q.total += e.charge
	_, err := q.freed.WriteAt(binary.NativeEndian.AppendUint64(nil, q.total), 0)
	return err
}
