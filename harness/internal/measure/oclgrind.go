package measure

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/advice"
	"clsuite/internal/format/sourcemap"
)

// SanitizerEnv returns the environment that makes Oclgrind the only runtime, with its detectors
// on. Oclgrind's own wrapper would not catch a library that is loaded at run time.
func SanitizerEnv() ([]string, error) {
	if program, err := exec.LookPath("oclgrind"); err == nil {
		for _, folder := range []string{"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"} {
			icd := filepath.Join(filepath.Dir(program), "..", folder, "liboclgrind-rt-icd.so")
			if _, err := os.Stat(icd); err == nil {
				env := []string{
					"OCL_ICD_VENDORS=" + icd, "OCLGRIND_DATA_RACES=1", "OCLGRIND_UNINITIALIZED=1",
					// A race is reported only after every uninitialised read that it causes in a work-group.
					"OCLGRIND_MAX_ERRORS=1000",
					// Oclgrind 21.10 fails on what its optimiser makes of right kernels, such as a
					// quotient beside its remainder, or a vector of three.
					"OCLGRIND_BUILD_OPTIONS=-cl-opt-disable",
				}
				// A runtime that is loaded directly would take Oclgrind's place.
				if os.Getenv("SUITE_OPENCL_LIBRARY") != "" {
					env = append(env, "SUITE_OPENCL_LIBRARY=")
				}
				return env, nil
			}
		}
	}
	return nil, errors.New("--sanitize and --reduce need Oclgrind: " + advice.Here.InstallOclgrind)
}

// SanitizerEnvForReplay is SanitizerEnv for a launch that was made on another runtime. Oclgrind's limits are raised, or
// it would refuse what was sized for that runtime. A layer belongs to that runtime, so Oclgrind goes without.
func SanitizerEnvForReplay() ([]string, error) {
	env, err := SanitizerEnv()
	if err != nil {
		return nil, err
	}
	return append(env, "OPENCL_LAYERS=", "OCLGRIND_MAX_WGSIZE=8192", "OCLGRIND_LOCAL_MEM_SIZE=16777216",
		"OCLGRIND_CONSTANT_MEM_SIZE=268435456", "OCLGRIND_GLOBAL_MEM_SIZE=4000000000"), nil
}

func skipsUninitialised(c plan.Case) bool { return c.Of != nil && c.Of.SkipUninitialisedCheck }

const mostFindings = 4

var (
	// Oclgrind takes a line's number from the #line directives, but quotes the text that has this
	// number in the whole program.
	quotedLine = regexp.MustCompile(`At line (\d+) \(column (\d+)\) of (.*):\n.*`)
	// Oclgrind indents a quoted LLVM instruction further than the lines around it.
	instruction = regexp.MustCompile(`\n\t  .*`)
	// particulars are the addresses, work-items and counts, in which two reports of one fault differ.
	particulars = regexp.MustCompile(`0x[0-9a-f]+|\b\d+\b|First|Second`)
)

// withFindings fails a round in which Oclgrind found a fault. Oclgrind reports faults only on stderr.
func withFindings(found protocol.Verdict, stderr, source string) (protocol.Verdict, []record.Finding) {
	faults := findings(stderr, sourcemap.Trace(source))
	if len(faults) == 0 || found.Status != record.Pass && found.Status != record.Wrong {
		return found, nil
	}
	found.Status = record.Wrong
	if strings.Contains(stderr, "OCLGRIND FATAL ERROR") {
		// The kernel was not run to its end, which says nothing of whether it is right.
		found.Status = record.Error
	}
	found.Message = strings.TrimSpace(reports(faults) + "\n" + found.Message)
	return found, faults
}

func reports(faults []record.Finding) string {
	var texts []string
	for _, fault := range faults {
		texts = append(texts, fault.Report)
	}
	return strings.Join(texts, "\n")
}

// findings returns the first distinct reports. A report is a paragraph with indented lines, which
// sets it apart from the compiler's count of its warnings. Data races come first, because they cause
// the uninitialised reads that Oclgrind reports before them.
func findings(stderr string, program sourcemap.Program) []record.Finding {
	var races, others []record.Finding
	seen := map[string]bool{}
	for _, paragraph := range strings.Split(stderr, "\n\n") {
		if !strings.Contains(paragraph, "\n\t") {
			continue
		}
		report := quotedLine.ReplaceAllStringFunc(paragraph,
			func(quote string) string { return requote(quote, program) })
		lines := strings.Split(instruction.ReplaceAllString(report, ""), "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
		report = "Oclgrind: " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n\t", "\n  ")
		found := record.Finding{Fault: faultOf(lines), Report: report}
		switch {
		case seen[found.Fault]:
		case strings.Contains(paragraph, " data race at "):
			races = append(races, found)
		default:
			others = append(others, found)
		}
		seen[found.Fault] = true
	}
	return append(races, others...)[:min(len(seen), mostFindings)]
}

// faultOf identifies a report by its kind and its source lines, whichever side of a race came first.
func faultOf(report []string) string {
	var lines []string
	for _, line := range report {
		if !strings.HasPrefix(line, "\tat ") {
			line = particulars.ReplaceAllString(line, "")
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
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
