// Package spool tells the layer what to record, and reads the folder that it fills.
//
// A kernel has a key, which covers its name, code and options. KEY.tally holds its counters, and KEY.N its
// recorded launch of about 2^N work-items. KEY.*.running holds the inputs of a launch that has not finished. A program
// has a key too, with KEY.*.building while it is compiled and KEY.failed if that fails. HASH.binary is a binary whose
// source is not known. The file "used" appears
// once a process has called a function that the layer wraps.
package spool

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Settings say what the layer records.
type Settings struct {
	// Globs name the kernels. None means all.
	Globs []string
	// Launch counts each kernel's launches from 1. 0 asks for a typical one.
	Launch   uint64
	MaxBytes uint64
}

// A Spool is the folder, with the settings that it is filled under.
type Spool struct {
	Dir string
	// Sources is the folder that keeps the source of each binary, from one capture to the next.
	Sources string
	Settings
}

// Env returns the K=V pairs that steer the layer.
func (s Spool) Env() []string {
	return []string{
		"SUITE_CAPTURE_SPOOL=" + s.Dir, "SUITE_CAPTURE_SOURCES=" + s.Sources,
		"SUITE_CAPTURE_KERNELS=" + cmp.Or(strings.Join(s.Globs, "\n"), "*"),
		fmt.Sprint("SUITE_CAPTURE_LAUNCH=", s.Launch), fmt.Sprint("SUITE_CAPTURE_BYTES=", s.MaxBytes),
	}
}

// Loaded reports whether any process has called OpenCL through the layer.
func (s Spool) Loaded() bool {
	_, err := os.Stat(filepath.Join(s.Dir, "used"))
	return err == nil
}

// A Kernel sums up the launches of one kernel, in all processes.
type Kernel struct {
	Key, Name    string
	Launches, NS uint64
	Wanted       bool
	// File is its recorded launch, or else Refusal says why it has none.
	File, Refusal string
	// Atypical says why the launches that took the most time were not recorded, if that is so.
	Atypical string
	// Finished counts the launches that ran to their end. Running is the file of the first one that did not, if any.
	Finished uint64
	Running  string
	// Oldest is the number of its launch that was the oldest unfinished one of a process, or 0.
	Oldest uint64
	// InCommandBuffers counts the launches, among Launches, that were made through a command buffer.
	InCommandBuffers uint64
	// Binary is the file that holds its program, if that is a binary whose source is not known.
	Binary string

	order uint64
}

// Unfinished counts the launches, outside command buffers, whose end the runtime has not reported.
func (k Kernel) Unfinished() uint64 {
	return max(k.Launches-k.InCommandBuffers, k.Finished) - k.Finished
}

// A tally is the layer's Tally.
type tally struct {
	Launches, Order, Wanted, RefusedBytes uint64
	InCommandBuffers, Binary              uint64
	Oldest, Outwaited                     uint64
	Classes                               [64]struct{ Launches, Finished, NS, Changed uint64 }
	Refusal                               [16]byte
	Name                                  [1024]byte
}

// Kernels returns the kernels that were launched, in the order of their first launches.
func (s Spool) Kernels() (kernels []Kernel, err error) {
	running := s.files("", ".running")
	entries, err := os.ReadDir(s.Dir)
	for _, entry := range entries {
		stem, isTally := strings.CutSuffix(filepath.Join(s.Dir, entry.Name()), ".tally")
		if !isTally {
			continue
		}
		t, err := readTally(stem)
		if err != nil {
			return nil, err
		}
		if t.Launches+t.InCommandBuffers > 0 {
			k := s.kernel(stem, t)
			if at := slices.IndexFunc(running, func(file string) bool { return strings.HasPrefix(file, stem) }); at >= 0 {
				k.Running = running[at]
			}
			kernels = append(kernels, k)
		}
	}
	slices.SortFunc(kernels, func(a, b Kernel) int { return cmp.Compare(a.order, b.order) })
	return kernels, err
}

// readTally returns an empty one if a process died before it gave the file its length.
func readTally(stem string) (*tally, error) {
	t := new(tally)
	data, err := os.ReadFile(stem + ".tally")
	_, _ = binary.Decode(data, binary.NativeEndian, t)
	return t, err
}

// kernel takes the recording of the size class with the most time, among those that changed anything.
func (s Spool) kernel(stem string, t *tally) Kernel {
	k := Kernel{Key: filepath.Base(stem), Name: text(t.Name[:]), Wanted: t.Wanted != 0, Oldest: t.Oldest, order: t.Order}
	k.Launches, k.InCommandBuffers = t.Launches+t.InCommandBuffers, t.InCommandBuffers
	if t.Binary != 0 {
		k.Binary = filepath.Join(s.Dir, fmt.Sprintf("%016x.binary", t.Binary))
	}
	var classes []int
	for i, class := range t.Classes {
		k.Finished += class.Finished
		if k.NS += class.NS; class.Launches > 0 {
			classes = append(classes, i)
		}
	}
	slices.SortFunc(classes, func(i, j int) int {
		a, b := t.Classes[i], t.Classes[j]
		return cmp.Or(cmp.Compare(b.NS, a.NS), cmp.Compare(b.Launches, a.Launches), j-i)
	})
	file := func(class int) string { return fmt.Sprint(stem, ".", class) }
	missing := func(class int) bool { _, err := os.Stat(file(class)); return err != nil }
	recorded := slices.DeleteFunc(slices.Clone(classes), missing)
	if len(recorded) == 0 {
		k.Refusal = s.refusal(t)
		return k
	}
	k.File = file(recorded[max(0, slices.IndexFunc(recorded, func(class int) bool { return t.Classes[class].Changed > 0 }))])
	if s.Launch == 0 && missing(classes[0]) {
		k.Atypical = s.refusal(t)
	}
	return k
}

func (s Spool) refusal(t *tally) string {
	if t.Launches == 0 {
		return "it is launched only through a command buffer, where its memory cannot be read before and after it"
	}
	if t.Launches < s.Launch {
		return fmt.Sprintf("--launch is %d, and it had only %d", s.Launch, t.Launches)
	}
	return cmp.Or(map[string]string{
		"limit": fmt.Sprintf("its %s would pass the limit of %s in all: raise --max-bytes, or name fewer kernels with --kernel",
			humanize.IBytes(t.RefusedBytes), humanize.IBytes(s.MaxBytes)),
		"binary":      "its program is a vendor's binary, whose source no capture has seen",
		"svm":         "it uses shared virtual memory",
		"graphics":    "it uses memory that is shared with OpenGL",
		"pipe":        "it uses a pipe",
		"specialised": "its SPIR-V has specialisation constants",
		"extension":   "an argument was set through an extension, such as unified shared memory",
		"image":       "it takes an image array, which a manifest cannot hold",
		"gated":       "it uses host memory while a user event is not yet set, when reading that is unsafe",
		"no-memory":   "it takes no buffer or image, so there is nothing to check",
		"unreadable":  "its memory could not be read, or the host had no room for it",
		"unwritable":  "its recording could not be written: the disk may be full",
	}[text(t.Refusal[:])], "the launch failed, or the program ended before it did")
}

func text(padded []byte) string {
	before, _, _ := strings.Cut(string(padded), "\x00")
	return before
}
