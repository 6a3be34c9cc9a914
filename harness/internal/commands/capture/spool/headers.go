package spool

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"slices"
)

// ServeHeaders answers the layer, which sends each program before it is built and waits for the files that it includes.
// find adds those to the program's Files and Includes. Where the spool cannot hold a socket, the layer gets no
// answer, and the headers are read when the folder is written.
func (s Spool) ServeHeaders(find func(program *Launch)) (stop func()) {
	folder, err := os.Open(s.Dir)
	if err != nil {
		return func() {}
	}
	// The spool's own path may be too long for a socket.
	listener, err := net.Listen("unix", fmt.Sprintf("/proc/self/fd/%d/headers", folder.Fd()))
	if err != nil {
		_ = folder.Close()
		return func() {}
	}
	go func() {
		for line, err := listener.Accept(); err == nil; line, err = listener.Accept() {
			go answer(line, find)
		}
	}()
	return func() {
		_ = listener.Close()
		_ = folder.Close()
	}
}

// answer writes its fields in a fixed order, since they are a part of the kernels' keys.
func answer(line net.Conn, find func(*Launch)) {
	defer line.Close()
	request, err := io.ReadAll(line)
	if err != nil {
		return
	}
	program, err := parseProgram(request)
	if err != nil {
		return
	}
	find(program.Launch)
	var fields bytes.Buffer
	put := func(name, value string) { fmt.Fprintf(&fields, "%s %d\n%s", name, len(value), value) }
	for _, path := range slices.Sorted(maps.Keys(program.Files)) {
		put("file", path)
		put("text", program.Files[path])
	}
	byName := func(a, b Include) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Name, b.Name)) }
	for _, include := range slices.SortedFunc(maps.Keys(program.Includes), byName) {
		put("include", include.Name)
		put("from", include.From)
		put("leads-to", program.Includes[include])
	}
	_, _ = fields.WriteTo(line)
}
