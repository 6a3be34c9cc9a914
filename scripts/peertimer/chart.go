package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strings"
)

// A panel's axes are logarithmic, and the same for every sweep. A point beyond them lies on the edge.
const (
	panelWidth, panelHeight, panelsAcross = 230, 150, 3
	marginLeft, marginTop, marginBottom   = 45, 30, 25
	shortestNS, longestNS                 = 2e3, 2e7
	leastRatio, greatestRatio             = 1.0 / 16, 8
)

func along(value, from, to float64) float64 {
	return min(max(math.Log(value/from)/math.Log(to/from), 0), 1)
}

func chartX(ns float64) float64 { return panelWidth * along(ns, shortestNS, longestNS) }

func chartY(ratio float64) float64 { return panelHeight * along(ratio, greatestRatio, leastRatio) }

// drawChart returns an SVG with a panel for each sweep: the ratio against the peer's time.
func drawChart(swept []outcome) []byte {
	const cellWidth, cellHeight = marginLeft + panelWidth, marginTop + panelHeight + marginBottom
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11">`+"\n",
		panelsAcross*cellWidth+marginLeft/2, (len(swept)+panelsAcross-1)/panelsAcross*cellHeight)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, o := range swept {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)"><text y="-8" font-weight="bold">%s</text>`+"\n",
			i%panelsAcross*cellWidth+marginLeft, i/panelsAcross*cellHeight+marginTop, html.EscapeString(strings.ReplaceAll(o.name, "`", "")))
		for ratio := 2 * leastRatio; ratio < greatestRatio; ratio *= 2 {
			colour := "lightgray"
			if ratio == 1 {
				colour = "black"
			}
			fmt.Fprintf(&svg, `<path d="M0 %.1fh%d" stroke="%s"/><text x="-4" y="%.1[1]f" dy="4" text-anchor="end">%[4]g</text>`+"\n",
				chartY(ratio), panelWidth, colour, ratio)
		}
		for power, label := range []string{"10 µs", "100 µs", "1 ms", "10 ms"} {
			fmt.Fprintf(&svg, `<path d="M%.1f 0v%d" stroke="lightgray"/><text x="%.1[1]f" y="%[2]d" dy="14" text-anchor="middle">%s</text>`+"\n",
				chartX(math.Pow10(power+4)), panelHeight, label)
		}
		for _, r := range o.rows {
			fmt.Fprintf(&svg, `<circle cx="%.1f" cy="%.1f" r="3" fill="steelblue"><title>%s: %.2f</title></circle>`+"\n",
				chartX(r.theirs), chartY(r.ratio()), html.EscapeString(r.id), r.ratio())
		}
		svg.WriteString("</g>\n")
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}
