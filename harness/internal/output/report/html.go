package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/analysis/history"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

//go:embed page
var pageFiles embed.FS

func writeHTML(w io.Writer, report *Report) error {
	runs, h := report.runs, report.history()
	page := map[string]any{"Base": runs[0], "Several": len(runs) > 1, "Sweeps": sweeps(report.forSweeps(h))}
	if h != nil {
		left := max(0, len(runs)-mostFolded)
		page["History"], page["Left"], runs = newHistoryPage(h), left, slices.Concat(runs[:1], runs[1+left:])
	}
	page["Runs"] = runs
	return writePage(w, "page.html", runs[0].DeviceName(), page)
}

// writePage writes one file that needs no other, with a template of the folder page as its body. Its
// policy lets the browser run the page's own script and nothing else, and fetch nothing.
func writePage(w io.Writer, body, title string, content any) error {
	page, err := template.New("frame.html").Funcs(template.FuncMap{
		"time": units.Time, "rounds": units.Rounds, "name": splitName, "text": units.Text, "short": shortName, "times": units.Ratio,
		"share": func(share float64) string { return fmt.Sprintf("%.2g%%", 100*share) },
		"date":  history.Date, "file": filepath.Base, "changeTone": changeTone, "dict": dict, "svgLink": svgLink,
		"severity":        func(v compare.Verdict) int { return 1 + slices.Index(compare.Verdicts, v) },
		"intervalHeading": units.IntervalHeading, "verdictTone": verdictTone,
	}).ParseFS(pageFiles, "page/*.html")
	if err == nil {
		_, err = page.New("body").Parse(`{{template "` + body + `" .}}`)
	}
	if err != nil {
		return err
	}
	// The styles of a single kind of page come last, and prevail.
	style, script := joinFiles("page/style.css")+joinFiles("page/"+strings.TrimSuffix(body, "html")+"css"), joinFiles("page/*.js")
	scriptHash := sha256.Sum256([]byte(script))
	return page.Execute(w, map[string]any{
		"Title": title, "Content": content, "Style": template.CSS(style), "Script": template.JS(script),
		"Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(scriptHash[:]) + "'",
	})
}

// dict hands a template several values, as pairs of a name and a value.
func dict(pairs ...any) map[any]any {
	values := map[any]any{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = pair[1]
	}
	return values
}

// joinFiles cannot fail, since the files are embedded.
func joinFiles(pattern string) string {
	var joined strings.Builder
	names, _ := fs.Glob(pageFiles, pattern)
	for _, name := range names {
		data, _ := pageFiles.ReadFile(name)
		joined.Write(data)
	}
	return joined.String()
}

// splitName parts an id at its slashes, where a line may break. The page sets the first part in bold.
func splitName(id string) []string { return strings.Split(units.Text(id), "/") }

// shortName is an id without its variant and dataset, for a place that has little room.
func shortName(id string) string {
	benchmark, _, _, overrides := record.SplitID(units.Text(id))
	return strings.Join(append([]string{benchmark}, overrides...), " ")
}
