package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"clsuite/internal/format/element"
	"clsuite/internal/format/npy"
	"clsuite/internal/format/scalar"

	"golang.org/x/perf/benchfmt"
)

var plainLoop = peer{name: "a plain Go loop", readsInputs: true, time: each(func(_ context.Context, ours measured) (float64, error) {
	var image []uint32
	var histogram []uint8
	if err := errors.Join(load(ours, "input/image", &image), load(ours, "output/histogram", &histogram)); err != nil {
		return 0, err
	}
	return medianTime(51, func() {}, func() {
		clear(histogram)
		for _, bin := range image {
			if histogram[bin] < math.MaxUint8 {
				histogram[bin]++
			}
		}
	}), nil
})}

var sortFunc = peer{name: "slices.SortFunc", readsInputs: true, time: each(func(_ context.Context, ours measured) (float64, error) {
	var keys, values []uint32
	if err := errors.Join(load(ours, "input/keys", &keys), load(ours, "input/values", &values)); err != nil {
		return 0, err
	}
	type pair struct{ key, value uint32 }
	pairs := make([]pair, len(keys))
	restore := func() {
		for i := range pairs {
			pairs[i] = pair{keys[i], values[i]}
		}
	}
	return medianTime(3, restore, func() {
		slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.key, b.key) })
	}), nil
})}

// goReference needs the Go toolchain and the repository, since references are not exported.
var goReference = peer{name: "the Go reference", time: each(func(ctx context.Context, _ measured) (float64, error) {
	stdout, err := output(exec.CommandContext(ctx, "go", "test", "./benchmarks/mri-gridding", "-run", "^$", "-bench", "Reference"))
	if err != nil {
		return 0, err
	}
	for reader := benchfmt.NewReader(bytes.NewReader(stdout), "go test"); reader.Scan(); {
		if result, ok := reader.Result().(*benchfmt.Result); ok {
			seconds, _ := result.Value("sec/op")
			return 1e9 * seconds, nil
		}
	}
	return 0, errors.New("go test printed no time")
})}

// deviceCopy is the time that our case's bytes take at the rate of peak's copy.
var deviceCopy = peer{name: "the device's copy rate", time: each(func(ctx context.Context, ours measured) (float64, error) {
	copying, err := runSuite(ctx, "peak", "--param", "limit=global")
	return copying.KernelNS * ours.Bytes / copying.Bytes, err
})}

// randomGraph stands in where bfs has no library: it is our own time for as many nodes in few levels.
var randomGraph = peer{name: "ours on `graph=random`", time: each(func(ctx context.Context, ours measured) (float64, error) {
	random, err := runSuite(ctx, "bfs", "--param", "graph=random", "--param", "n="+string(ours.Params["n"]))
	return random.KernelNS, err
})}

// load reads a buffer that our case saved.
func load[T uint8 | uint32](ours measured, buffer string, into *[]T) error {
	array, err := npy.Open(filepath.Join(ours.saved, buffer+".npy"))
	if err != nil {
		return err
	}
	unsigned, _ := scalar.OfDType(fmt.Sprint("<u", binary.Size(T(0))))
	data, err := array.Read(element.Of(unsigned))
	if err != nil {
		return err
	}
	*into = make([]T, array.Count)
	_, err = binary.Decode(data, binary.LittleEndian, *into)
	return err
}

func medianTime(repeats int, restore, work func()) float64 {
	times := make([]float64, repeats)
	for i := range times {
		restore()
		start := time.Now()
		work()
		times[i] = float64(time.Since(start))
	}
	return median(times)
}
