package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

//go:embed page
var pageFiles embed.FS

func writeHTML(w io.Writer, report *Report) error {
	return writePage(w, "page.html", report.runs[0].DeviceName(), map[string]any{"Runs": report.runs, "Base": report.runs[0], "Several": len(report.runs) > 1})
}

// writePage writes one file that needs no other, with a template of the folder page as its body. Its
// policy lets the browser run the page's own script and nothing else, and fetch nothing.
func writePage(w io.Writer, body, title string, content any) error {
	page, err := template.New("frame.html").Funcs(template.FuncMap{
		"time": units.Time, "rounds": units.Rounds, "name": splitName, "text": units.Text, "short": shortName, "times": times,
		"share":           func(share float64) string { return fmt.Sprintf("%.2g%%", 100*share) },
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
