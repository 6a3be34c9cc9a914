package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"clsuite/harness/internal/output/units"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/style.css
	pageStyle string
	//go:embed page/sort.js
	pageScript string
)

// writeHTML writes one file that needs no other. Its policy lets the browser run the page's own
// script and nothing else, and fetch nothing.
func writeHTML(w io.Writer, report *Report) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"time": units.Time, "rounds": units.Rounds, "name": splitName,
		"intervalHeading": func() string { return units.IntervalHeading() },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	scriptHash := sha256.Sum256([]byte(pageScript))
	return page.Execute(w, map[string]any{
		"Runs": report.runs, "Base": report.runs[0], "Several": len(report.runs) > 1,
		"Style": template.CSS(pageStyle), "Script": template.JS(pageScript),
		"Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(scriptHash[:]) + "'",
	})
}

// splitName parts an id at its slashes, where a line may break. The page sets the first part in bold.
func splitName(id string) []string { return strings.Split(units.Text(id), "/") }
