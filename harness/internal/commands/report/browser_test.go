package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

type browser struct {
	*testing.T
	tab context.Context
}

func newBrowser(t *testing.T) browser {
	if testing.Short() {
		t.Skip("only the full tests start a browser")
	}
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 {
		t.Skip("Chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(names[found]), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Getuid() == 0), chromedp.WSURLReadTimeout(time.Minute))
	limited, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	allocator, cancel := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(cancel)
	tab, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	return browser{t, tab}
}

func (b browser) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b browser) open(page string) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "report.html")
	b.must(os.WriteFile(path, []byte(page), 0o600))
	b.must(chromedp.Do(b.tab, chromedp.Navigate("file://"+path)))
}

func (b browser) text(expression string) string {
	b.Helper()
	text, err := chromedp.Run(b.tab, chromedp.Evaluate[string]("String("+expression+")"))
	b.must(err)
	return text
}

func (b browser) expect(expression, want string) {
	b.Helper()
	if got := b.text(expression); got != want {
		b.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// tap presses the screen a little beside an element's left end, and returns the tip that shows.
func (b browser) tap(selector string) string {
	b.Helper()
	var x, y float64
	_, err := fmt.Sscan(b.text(`(part => {
		part.scrollIntoView({block: "center"});
		const box = part.getBoundingClientRect();
		return (box.left + 3) + " " + (box.top + box.height / 2 + 3);
	})(document.querySelector("`+selector+`"))`), &x, &y)
	b.must(err)
	b.must(chromedp.Do(b.tab, chromedp.MouseClickXY(x, y)))
	return b.text(`document.querySelector(".tip:not([hidden])")?.textContent`)
}

func TestPageInABrowser(t *testing.T) {
	b := newBrowser(t)
	b.open(write(t, "html", sample(1)))
	b.expect(`[...document.querySelectorAll("h1, h2")].map(h => h.textContent)`,
		"Test card,The device's limits,Cases,Roofline,Stages,Memory, chunk by chunk,Rate against size")
	b.expect(`document.querySelector("header pre").checkVisibility()`, "true")

	// 6.02 µs comes before 1.00 ms, and cases without a time come last in either order.
	for _, first := range []string{"scan/gpu/default/n=1024", "sort/gpu/default"} {
		b.must(chromedp.Do(b.tab, chromedp.Click(chromedp.CSS("th:nth-child(3) button"))))
		b.expect(`document.querySelector("tbody .id").textContent`, first)
		b.expect(`document.querySelector("tbody tr:last-child .figure").textContent`, "")
	}

	for scheme, want := range map[string]string{"light": "rgb(245, 246, 248)", "dark": "rgb(16, 19, 24)"} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		b.must(err)
		b.expect(`getComputedStyle(document.body).backgroundColor`, want)
	}

	b.must(chromedp.Do(b.tab, chromedp.Click(chromedp.CSS("th:nth-child(4) button"))))
	b.expect(`[...document.querySelectorAll("[data-unit]")].map(cell => cell.dataset.unit.slice(0, 2)).join("")`, "GBGBGBGBGBGBGFGF")

	b.open(write(t, "html", sample(1), sample(2)))
	b.must(chromedp.Do(b.tab, chromedp.Click(chromedp.CSS("th:nth-child(2) button"))))
	b.expect(`document.querySelector("tbody .badge").textContent`, "slower")

	b.open(write(t, "html", sample(1), sample(2), saying(hostile[0]), sample(2)))
	b.expect(`document.querySelector("h1").textContent`, "Not enough was measured")
	b.text(`document.querySelectorAll("details").forEach(folded => folded.open = true)`)
	for _, width := range []int64{360, 830, 900, 1050, 1280} {
		b.must(chromedp.Do(b.tab, chromedp.EmulateViewport(width, 700)))
		b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
		b.expect(`[...document.querySelectorAll(".table, figure")].every(part => part.scrollWidth <= part.clientWidth)`, "true")
	}
	b.must(chromedp.Do(b.tab, chromedp.EmulateViewport(390, 700)))
	for selector, want := range map[string]string{
		".small figure:last-child .specks": "0001-01-01 00:00: ", ".medium circle": "gpu, n=1024: 1.36 GB/s ±0.3%",
		".large circle": "sgemm/gpu/default: 4.00 TFLOP/s", ".mosaic span": "chunk 0: ", "h1": "undefined",
	} {
		if got := b.tap(selector); !strings.Contains(got, want) {
			t.Errorf("a tap on %s shows %q, want %q", selector, got, want)
		}
	}
	b.expect(`window.broken`, "undefined")
	b.expect(`performance.getEntriesByType("resource").length`, "0")
}
