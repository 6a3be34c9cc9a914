package commands

import (
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/fileio/target"
)

// reportKind recognises the reports of this release and of the earlier ones, in any format.
var reportKind = target.ByStart("a report that suite wrote",
	`<!doctype html>\n(.*\n){0,8}<title>clsuite: `,
	// Markdown has a heading, and then a summary.
	`### .*\n\n.*(\d+ (passed|right so far), \d+ failed|At a threshold of [\d.e+-]+%: |\d+ cards? on \d+ hosts?|`+
		`There are no cases\.|The baseline is a check, )`,
	// A comparison has its answer there, and several comparisons begin with a list of their answers.
	`(### .* against .*\n\n\*\*|- .*: )(`+strings.Join(compare.Headlines, "|")+`): (\d+ |there are no cases)`,
	`- .*: At a threshold of [\d.e+-]+%: `,
	// These are the first columns in the CSV of results, of a history, of a fleet and of --against.
	`id,benchmark,variant,dataset,params,status,`, `date,device,id,change,`, `host,index,uuid,pci,`,
	`id,round,benchmark,variant,`,
	// This is the first entry for github-action-benchmark.
	`\[\n \{\n  "name": .*\n  "unit": "ns",\n  "value": .*\n(  "range": .*\n)?  "extra": `,
	`id,published_id,status,`,
	// These are the first keys in the JSON of a history and of a fleet.
	`\{\n "metric": "\w+",\n "threshold": `,
	`\{\n "devices": (\[\],\n "groups"|\[\n  \{\n   "host": .*\n(   ".*\n){0,12}   "verdict": )`,
	`<\?xml .*\n<testsuites tests="\d+" failures="\d+" errors="\d+">\n  <testsuite name=".* on .*" tests="\d+" `,
	// Go's benchmark format begins with a comment on the device.
	`# .*: .*(\npkg: clsuite\n|\d compute units, |\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC(, cut short)?\n)`,
	`<svg xmlns="http://www.w3.org/2000/svg" width="\d+" height="\d+" viewBox="[^"]*"\sfont-family="sans-serif" `+
		`font-size="12">\n?<rect [^>]*fill="#fff"/>\n<text `,
)
