package bfs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "5c3803d1885618cb63e58cf961bef4b95be4198c7f22c076f61dd046b7cab5eb")
	suitetest.Pinned(t, "cce7cc8c1b17924d4e1190769d466a4e0aa87711226a70f87f2d2eb751b86d04", "--param", "graph=random")
}

func TestStreetGridInParboilsLayout(t *testing.T) {
	set := suitetest.RealDataset(t, "../made/bfs/grid")
	want, err := os.ReadFile(filepath.Join(set, "output", "bfs.out"))
	if err != nil {
		t.Fatal(err)
	}
	for _, variant := range []string{"portable", "gpu", "cpu"} {
		if suitetest.Saved(t, "bfs.out", "--dataset", set, "--variant", variant) != string(want) {
			t.Errorf("%s saves other text than the set's", variant)
		}
	}
}

func TestStreetsHaveUnreachableNodesAndAnotherSource(t *testing.T) {
	const n = 1000
	distances, err := readDistances(suitetest.File(t, "bfs.out", suitetest.Saved(t, "bfs.out")), n)
	if err != nil {
		t.Fatal(err)
	}
	source := slices.Index(distances, 0)
	reached := len(slices.DeleteFunc(distances, func(d int32) bool { return d == unreached }))
	if source == 0 || reached == n || reached < n*9/10 {
		t.Errorf("%d of %d nodes are reached from node %d", reached, n, source)
	}
}

func TestSubtleMistakesAreWrong(t *testing.T) {
	for variant, edit := range map[string]suitetest.Edit{
		"portable": {File: "search.cl", Old: "node == *source ?", New: "node == 0 ?"},
		"gpu":      {File: "narrow.cl", Old: "first += BATCH)", New: "first += node.y)"},
		"cpu":      {File: "cpu.cl", Old: "min(old, distance)", New: "distance"},
		"cpu-wide": {File: "cpu.cl", Old: "counters[0] = tail - head;", New: "counters[0] = 0;"},
	} {
		suitetest.Wrong(t, edit, "--variant", variant, "--param", "graph=random", "--param", "n=20000")
	}
}

func folder(t *testing.T, graph, distances string) string {
	return suitetest.Folder(t, map[string]string{"input/graph_input.dat": graph, "output/bfs.out": distances})
}

func TestFolder(t *testing.T) {
	set := folder(t, graphText, distancesText)
	if got := suitetest.Saved(t, "bfs.out", "--dataset", set); got != distancesText {
		t.Errorf("saved %q", got)
	}
	if got := suitetest.Saved(t, "bfs.out", "--dataset", set, "--param", "source=3"); got != "4\n0 1\n1 2147483647\n2 2\n3 0\n" {
		t.Errorf("from node 3, saved %q", got)
	}
	suitetest.Refused(t, []string{"source is 4"}, "--dataset", set, "--param", "source=4")
	suitetest.Contradicted(t, folder(t, graphText, "4\n0 1\n1 0\n2 2\n3 3\n"))
	suitetest.Refused(t, []string{"graph_input.dat", "ends before"}, "--dataset", folder(t, graphText[:len(graphText)-3], distancesText))
}

func TestEachPath(t *testing.T) {
	suitetest.Paths(t, map[string]suitetest.Path{
		"a path": {
			Params:  "n=5001 graph=hubs",
			Mistake: suitetest.Edit{File: "narrow.cl", Old: "(*distance)++", New: "++*distance"},
		},
		"a hub in a narrow frontier": {
			Params:  "n=5001 graph=hubs",
			Mistake: suitetest.Edit{File: "narrow.cl", Old: "hub = now.hubs[i];", New: "hub = now.hubs[i] - (uint2)(0, 1);"},
		},
		"a frontier past local memory": {
			Params:  "n=5001 graph=hubs",
			Mistake: suitetest.Edit{File: "narrow.cl", Old: "now.spill[i];", New: "search.nodes[4500];"},
		},
		"a hub in a wide frontier": {
			Params:  "n=15013 graph=web",
			Mistake: suitetest.Edit{File: "wide.cl", Old: "i < hub_count;", New: "i < hub_count / 2;"},
		},
	})
}

func TestFitsATinyDevice(t *testing.T) {
	suitetest.FitsTinyDevice(t, []string{"12"}, "--variant", "gpu", "--param", "graph=hubs,web", "--param", "n=15013")
}
