package main

import (
	"bytes"
	"os"
	"testing"
)

func TestDriverListIsCurrent(t *testing.T) {
	want, err := generate(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../drivers.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("benchmarks/drivers.go is stale: run go generate ./benchmarks")
	}
}
