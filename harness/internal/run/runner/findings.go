package runner

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/internal/format/sourcemap"
)

const mostFindings = 4

var (
	// Oclgrind takes a line's number from the #line directives, but quotes the text that has this
	// number in the whole program.
	quotedLine = regexp.MustCompile(`At line (\d+) \(column (\d+)\) of (.*):\n.*`)
	// An instruction of the compiler's own is indented further than the lines about it.
	instruction = regexp.MustCompile(`\n\t  .*`)
	// particulars are what differs between two work-items' reports of one fault.
	particulars = regexp.MustCompile(`0x[0-9a-f]+|\(\d+,\d+,\d+\)`)
)

// withFindings fails a round in which Oclgrind found a fault. It tells of those on stderr, and
// nowhere else.
func withFindings(found record.Case, stderr, source string) record.Case {
	reports := findings(stderr, sourcemap.Trace(source))
	if len(reports) == 0 || found.Status != record.Pass && found.Status != record.Wrong {
		return found
	}
	found.Status = record.Wrong
	if strings.Contains(stderr, "OCLGRIND FATAL ERROR") {
		// The kernel was not run to its end, which says nothing of whether it is right.
		found.Status = record.Error
	}
	found.Message = strings.TrimSpace(strings.Join(reports, "\n") + "\n" + found.Message)
	return found
}

// findings returns the first distinct reports. A report is a paragraph with indented lines, which
// sets it apart from the compiler's count of its warnings.
func findings(stderr string, program sourcemap.Program) (reports []string) {
	var seen []string
	for _, paragraph := range strings.Split(stderr, "\n\n") {
		if !strings.Contains(paragraph, "\n\t") || len(reports) == mostFindings {
			continue
		}
		report := quotedLine.ReplaceAllStringFunc(paragraph, func(quote string) string { return requote(quote, program) })
		lines := strings.Split(instruction.ReplaceAllString(report, ""), "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
		report = "Oclgrind: " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n\t", "\n  ")
		if fault := particulars.ReplaceAllString(report, ""); !slices.Contains(seen, fault) {
			seen, reports = append(seen, fault), append(reports, report)
		}
	}
	return reports
}

func requote(quote string, program sourcemap.Program) string {
	match := quotedLine.FindStringSubmatch(quote)
	number, _ := strconv.Atoi(match[1])
	line, known := program.Find(match[3], number)
	if !known {
		line.File = match[3]
	}
	return fmt.Sprintf("at %s:%d:%s: %s", line.File, number, match[2], strings.TrimSpace(line.Text))
}
