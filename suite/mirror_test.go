package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/rogpeppe/go-internal/testscript"
)

// mirror is "mirror DIR", which serves DIR on loopback at $MIRROR, or "mirror stop".
func mirror(ts *testscript.TestScript, _ bool, args []string) {
	running := ts.Value(mirrorKey{}).(*runningMirror)
	if running.server != nil {
		running.server.Close()
	}
	if args[0] == "stop" {
		return
	}
	running.server = httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0]))))
	ts.Defer(running.server.Close)
	ts.Setenv("MIRROR", running.server.URL)
}

// Each script keeps a *runningMirror under mirrorKey.
type (
	mirrorKey     struct{}
	runningMirror struct{ server *httptest.Server }
)
