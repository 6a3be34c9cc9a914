package mrigridding

import (
	"math"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

const cleanHeader = `aquisition.numsamples=2
aquisition.kmax=150.0 150.0 150.0
aquisition.matrixSize=60 60 60
reconstruction.matrixSize=60 60 60
gridding.matrixSize=3 2 1
gridding.oversampling=5.0
kernel.width=5.0
kernel.useLUT=1
`

func twoSamples(t testing.TB, secondKx float32) string {
	return suitetest.Binary(t, []float32{1, 2, 0, 0, 0, 1, 3, 4, secondKx, 0, 0, 1})
}

func folder(t testing.TB, header, data string, output ...string) string {
	files := map[string]string{"input/k.uks": header, "input/k.uks.data": data}
	for _, contents := range output {
		files["output/out"] = contents
	}
	return suitetest.Folder(t, files)
}

func TestHeaderAsPeopleSaveIt(t *testing.T) {
	want, err := readHeader(suitetest.File(t, "k.uks", cleanHeader))
	if err != nil || want.grid != [3]int{3, 2, 1} || !want.useTable {
		t.Fatal(want, err)
	}
	forms := suitetest.Resaved(cleanHeader)
	forms["respelt"] = strings.NewReplacer("aquisition", "ACQUISITION", "=", " = ").Replace(cleanHeader)
	for name, text := range forms {
		if got, err := readHeader(suitetest.File(t, "k.uks", text)); err != nil || got != want {
			t.Errorf("%s: got %v (%v)", name, got, err)
		}
	}
}

func TestStoredOutputs(t *testing.T) {
	suitetest.Passes(t, "--dataset", folder(t, cleanHeader, twoSamples(t, 150), suitetest.Binary(t, int32(1))))
	grid := suitetest.Saved(t, "grid.bin", "--dataset", folder(t, cleanHeader, twoSamples(t, 150)))
	suitetest.Passes(t, "--dataset", folder(t, cleanHeader, twoSamples(t, 150), grid))
	outcome := suitetest.Run(t, "--dataset", folder(t, cleanHeader, twoSamples(t, -150), grid))
	if outcome.Exit != 1 || !strings.Contains(outcome.Cases[0].Message, "the dataset's output") {
		t.Errorf("a grid that differs from the folder's gives %+v", outcome)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	data := twoSamples(t, 0)
	changed := func(from, to string) string { return strings.Replace(cleanHeader, from, to, 1) }
	for _, test := range []struct{ header, data, file, cause string }{
		{cleanHeader, data[:47], "k.uks.data", "too short for the header's 2 samples"},
		{cleanHeader, data + "x", "k.uks.data", "follow the end"},
		{changed("=2", "=2000000000"), data, "k.uks.data", "too short"},
		{cleanHeader, twoSamples(t, 301), "k.uks.data", "sample 1 (counting from 0) falls outside the grid"},
		{cleanHeader, twoSamples(t, float32(math.NaN())), "k.uks.data", "not finite"},
		{cleanHeader, data[:24] + suitetest.Binary(t, []float32{1e30, 0, 0, 0, 0, 1}), "k.uks.data", "could overflow"},
		{changed("kernel.width=5.0\n", ""), data, "k.uks", "kernel.width is missing"},
		{cleanHeader + "kernel.width=4\n", data, "k.uks:9", "repeated"},
		{changed("width=5.0", "width=5,0"), data, "k.uks:7", "comma"},
		{changed("3 2 1", "3 2"), data, "k.uks:5", "needs 3"},
		{changed("3 2 1", "9999 9999 9999"), data, "k.uks", "cells"},
		{changed("oversampling=5.0", "oversampling=0.5"), data, "k.uks", "not finite"},
	} {
		suitetest.Refused(t, []string{test.file, test.cause}, "--dataset", folder(t, test.header, test.data))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(cleanHeader, twoSamples(f, 10))
	f.Fuzz(func(t *testing.T, text, data string) {
		h, err := readHeader(suitetest.File(t, "k.uks", text))
		if err != nil || h.validate() != nil {
			return
		}
		weights, err := h.weights()
		if err != nil {
			return
		}
		samples, err := readSamples(suitetest.File(t, "k.uks.data", data), h, weights)
		if err == nil && h.cells() < 1<<16 && len(reference(samples, h, weights)) != h.cells() {
			t.Fatal("the reference has the wrong size")
		}
	})
}
