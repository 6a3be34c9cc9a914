package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
)

func readRun(t *testing.T, name string) *record.Result {
	result, err := record.Read("../../record/testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// opening is the top of a result's page, which holds the verdict.
func opening(t *testing.T, result *record.Result) string {
	header, _, _ := strings.Cut(write(t, "html", result), "</header>")
	_, header, _ = strings.Cut(header, "<header>")
	return header
}

func TestARunsPageOpensWithItsAnswer(t *testing.T) {
	h100 := readRun(t, "h100")
	mentions(t, opening(t, h100), ">Healthy<", "host h100", h100.Device.UUID, h100.Device.PCI)
	for _, c := range h100.Cases {
		c.KernelNS *= 2
	}
	mentions(t, opening(t, h100), ">Not healthy<", "fp32 reaches only 48%")
	mentions(t, opening(t, readRun(t, "h200")), ">Healthy<", "global 89%")
	mentions(t, opening(t, readRun(t, "cpu")), ">Speed not judged<", "a CPU has no rating")
}

func TestAShareMeansSomethingOrIsExplained(t *testing.T) {
	text := write(t, "markdown", readRun(t, "h100"))
	mentions(t, text, "4.09 GB/s | too small |", "--dataset large", "87% of global", "110% of global", "**over 100%** axpy")
	if tiny := regexp.MustCompile(`\d\.\d% of \w+`).FindString(text); tiny != "" {
		t.Errorf("a healthy H100 shows %q", tiny)
	}
}

func TestTheRooflineNamesEveryCase(t *testing.T) {
	for name, leftOut := range map[string]string{
		"h100": "bfs, blur, histo, ",
		"cpu":  "bfs, blur, compiler, compiler family=private, histo, ",
	} {
		result := readRun(t, name)
		page := write(t, "html", result)
		mentions(t, page, leftOutCases+leftOut)
		mentions(t, write(t, "svg", result), result.Device.Name)
		for _, dot := range points(rooflines(runOf(result))[0], doc.Dots) {
			for _, width := range []string{"narrow", "middling", "wide"} {
				if !strings.Contains(page, fmt.Sprintf(`class="label %s">%s<`, width, dot.Label)) {
					t.Errorf("%s: %s has no label on a %s page", name, dot.Label, width)
				}
			}
		}
	}
}
