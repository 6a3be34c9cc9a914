// Package sourcemap traces the lines of a program, whose includes are written out, back to the files
// that people edit. Some tools ignore the #line directives that say so, or heed them only in part.
package sourcemap

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Line is one line of a program, and where it came from.
type Line struct {
	File   string
	Number int
	Text   string
}

// A Program has an entry for each of its lines, in order.
type Program []Line

var directive = regexp.MustCompile(`^#line (\d+) (".*")$`)

// Trace follows the #line directives in a program's text.
func Trace(text string) Program {
	var program Program
	next := Line{Number: 1}
	for _, line := range strings.Split(text, "\n") {
		if match := directive.FindStringSubmatch(line); match != nil {
			program = append(program, Line{})
			next.Number, _ = strconv.Atoi(match[1])
			next.File, _ = strconv.Unquote(match[2])
			continue
		}
		next.Text = line
		program = append(program, next)
		next.Number++
	}
	return program
}

// Find returns a line of a file, whose path may lack its leading folders.
func (p Program) Find(file string, number int) (Line, bool) {
	for _, line := range p {
		if line.Number == number && strings.HasSuffix("/"+line.File, "/"+strings.TrimPrefix(file, "/")) {
			return line, true
		}
	}
	return Line{}, false
}

// wholeProgram matches a place under the name that Oclgrind, NVIDIA, Intel or Apple gives the text
// that it was handed.
var wholeProgram = regexp.MustCompile(`(?m)^(?:input\.cl|<kernel>|<source>|<program source>|\d+):(\d+):(\d+:)`)

// Relocate rewrites the places in a compiler's log that count the lines of the whole program.
func (p Program) Relocate(log string) string {
	return wholeProgram.ReplaceAllStringFunc(log, func(place string) string {
		match := wholeProgram.FindStringSubmatch(place)
		number, _ := strconv.Atoi(match[1])
		if number < 1 || number > len(p) || p[number-1].File == "" {
			return place
		}
		return fmt.Sprintf("%s:%d:%s", p[number-1].File, p[number-1].Number, match[2])
	})
}
