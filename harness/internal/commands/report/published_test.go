package report

import (
	"bytes"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"clsuite/harness/internal/analysis/rated"
	"clsuite/harness/internal/record"
	"clsuite/results/published"
)

func publishedFile(t *testing.T, file string) *record.Result {
	t.Helper()
	data, err := published.Files.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	result, err := record.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEveryPublishedFileIsFitToPublish(t *testing.T) {
	files, err := fs.Glob(published.Files, "*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("nothing is published: %v", err)
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			result := publishedFile(t, file)
			name, part, _ := strings.Cut(strings.TrimSuffix(file, ".json"), "-")
			wantNothingPrivate(t, file, result)
			wantEveryCasePassed(t, result)
			if model := strings.ToLower(result.Device.Name); result.Device.Type != name && !strings.Contains(model, name) {
				t.Errorf("it is a run of %s", result.Device.Name)
			}
			if result.IsBurn() {
				mentions(t, opening(t, result), ">Passed<")
				return
			}
			// A CPU has no rating, and membw's run lacks the cases that are rated.
			want := rated.Healthy
			if result.Device.Type == "cpu" || part == "membw" {
				want = rated.Unrated
			}
			if verdict := rated.Judge(result); verdict.State != want {
				t.Errorf("the verdict is %q, want %s", verdict, want)
			}
			pooled, err := readPublished(name)
			if err != nil {
				t.Fatal(err)
			}
			if result.Settings.Cache != pooled.Settings.Cache {
				t.Errorf("--against leaves it out, since its cache is %s", result.Settings.Cache)
			}
		})
	}
}

func wantEveryCasePassed(t *testing.T, result *record.Result) {
	t.Helper()
	for _, c := range result.Cases {
		beyondACPU := result.Device.Type == "cpu" && c.Status == record.Skipped && strings.HasPrefix(c.Message, "the device lacks")
		if c.Status != record.Pass && !beyondACPU {
			t.Errorf("%s has the status %s: %s", c.ID, c.Status, c.Message)
		}
	}
}

// wantNothingPrivate allows only the device's model as the host's name, and only the paths of installed libraries.
func wantNothingPrivate(t *testing.T, file string, result *record.Result) {
	t.Helper()
	if !strings.Contains(strings.ToLower(result.Device.Name), result.Host.Name) {
		t.Errorf("it names the host %q", result.Host.Name)
	}
	text, err := published.Files.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range regexp.MustCompile(`["\s:=(](~[^"\s:]*|/[\w.][^"\s:]*)`).FindAllSubmatch(text, -1) {
		if !bytes.HasPrefix(path[1], []byte("/usr/")) {
			t.Errorf("it holds the path %s", path[1])
		}
	}
}
