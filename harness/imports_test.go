package harness_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const internal = "harness/internal/"

// mayImport returns, for each folder, the other folders of the module that its packages may import.
// A package goes by the longest of these folders that holds it. Data goes one way: manifest, case,
// worker, record, analysis, document.
func mayImport() map[string][]string {
	const (
		analysis, bench, device, fileio = internal + "analysis", internal + "bench", internal + "device", internal + "fileio"
		doc, parboil, protocol          = internal + "doc", internal + "parboil", internal + "protocol"
		record, measure, worker         = internal + "record", internal + "measure", internal + "worker"
		commands                        = internal + "commands"
		stats                           = internal + "stats"
		opencl, execute                 = device + "/opencl", worker + "/execute"
		api, verify, suitetest          = "harness", "harness/verify", "benchmarks/internal/suitetest"
		kit, release                    = "harness/kit", internal + "release"
	)
	return map[string][]string{
		"internal": {},
		"results":  {},
		"datasets": {"internal"},
		verify:     {"datasets"},
		fileio:     {"internal"},
		stats:      {},
		record:     {"internal", fileio},
		parboil:    {"internal", "datasets", fileio},
		analysis:   {"internal", record},
		doc:        {},
		bench:      {"internal", "datasets", verify, fileio, record, parboil},
		api:        {"internal", "datasets", verify, record, bench + "/job"},
		device:     {"internal", record},
		// Only execute calls OpenCL.
		opencl:   {"internal", record},
		execute:  {"internal", record, bench, opencl, worker + "/phase"},
		protocol: {"internal", record},
		worker:   {"internal", "datasets", api, verify, fileio, record, parboil + "/layout", bench, device, protocol, execute},
		measure:  {"internal", fileio, record, parboil, bench, analysis, protocol},
		commands: {"internal", verify, fileio, record, parboil, bench, analysis, doc, protocol, measure, "results"},

		"harness/cli":    {"internal", api, record, bench, doc, protocol, commands, worker},
		release:          {record, bench, protocol, worker, measure + "/driverbuild", "benchmarks"},
		kit:              {"datasets", api, verify},
		"benchmarks":     {"datasets", api, verify, kit},
		suitetest:        {"internal/imitate", "datasets", api, "harness/cli", "benchmarks"},
		"suite":          {"benchmarks", "harness/cli"},
		"scripts":        {"internal"},
		"scripts/manual": {"benchmarks", "harness/cli"},
	}
}

// mustNotReach returns what the packages of a folder may not depend on, even through others.
func mustNotReach() map[string][]string {
	const flags, libraries, processes = "github.com/spf13/pflag", "github.com/ebitengine/purego", "os/exec"
	return map[string][]string{
		internal + "record":   {flags, libraries, processes},
		internal + "analysis": {flags, libraries, processes},
		internal + "doc":      {flags, libraries, processes},
		internal + "bench":    {flags, libraries},
		internal + "worker":   {flags},
		// A fault in an OpenCL driver must cost a worker, and never the parent.
		internal + "measure":  {flags, "clsuite/" + internal + "device/opencl"},
		internal + "commands": {"clsuite/" + internal + "device/opencl"},
	}
}

func within(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// layerOf returns the folder whose rules a package follows, or "". The API's does not extend to
// the folders below it, so that a new one needs rules of its own.
func layerOf(path string) (layer string) {
	for folder := range mayImport() {
		if within(path, folder) && len(folder) > len(layer) && (folder != "harness" || path == folder) {
			layer = folder
		}
	}
	return layer
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`, "clsuite/...")
	listing, err := list.Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(line, ";")
		path := strings.TrimPrefix(fields[0], "clsuite/")
		layer := layerOf(path)
		if layer == "" {
			t.Errorf("%s is in no layer: add its folder to mayImport", path)
			continue
		}
		for imported := range strings.FieldsSeq(fields[1]) {
			imported, ours := strings.CutPrefix(imported, "clsuite/")
			allows := func(folder string) bool { return folder == imported || folder == layerOf(imported) }
			// The statistics depend on nothing of ours, so any package may use them.
			statistics := imported == internal+"stats"
			if ours && !allows(layer) && !statistics && !slices.ContainsFunc(mayImport()[layer], allows) {
				t.Errorf("%s must not import %s", path, imported)
			}
			if ours && layer == "benchmarks" && !isInternal(path) && isInternal(imported) {
				t.Errorf("%s must not import %s: a copy of the host driver would not build outside this module", path, imported)
			}
		}
		for _, barred := range mustNotReach()[layer] {
			if slices.Contains(strings.Fields(fields[2]), barred) {
				t.Errorf("%s must not depend on %s", path, barred)
			}
		}
	}
}
