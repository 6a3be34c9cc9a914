package main

import (
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// mirrors holds each script's running server.
var mirrors sync.Map

// mirror is "mirror DIR", which serves DIR on loopback at $MIRROR, or "mirror stop".
func mirror(ts *testscript.TestScript, _ bool, args []string) {
	if running, ok := mirrors.LoadAndDelete(ts); ok {
		running.(*httptest.Server).Close()
	}
	if args[0] == "stop" {
		return
	}
	server := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0]))))
	ts.Defer(server.Close)
	mirrors.Store(ts, server)
	ts.Setenv("MIRROR", server.URL)
}
