package manifest

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/internal/format/clsource"
)

const (
	maxIncludeDepth = 64
	maxIncludes     = 10_000
	// The alternatives of an #include of a macro are all written out, so such a program gets more room.
	maxBytesWithMacros = 16 << 20
)

// An expander writes out a program's includes, and hashes its code.
type expander struct {
	*Benchmark
	headerFolders []string
	macros        *clsource.Macros

	text strings.Builder
	sum  hash.Hash
	open []location
	// includes and bytes count what has been read, once for each time that it is included.
	includes, bytes int
	// includesMacro is set once an #include has named a macro.
	includesMacro bool
	// read lists the files that have been read.
	read    []location
	defines []writtenDefine
}

// A writtenDefine is a #define that may turn out to need its mark.
type writtenDefine struct {
	line clsource.Line
	// end is where it ends in the program, and next the #line for what follows it.
	end  int
	next string
}

// program returns the text, with the marks that its conditions test.
func (e *expander) program() string {
	var marked strings.Builder
	text, copied := e.text.String(), 0
	for _, d := range e.defines {
		if mark := e.macros.Mark(d.line); mark != "" {
			marked.WriteString(text[copied:d.end] + mark + d.next)
			copied = d.end
		}
	}
	return marked.String() + text[copied:]
}

func (e *expander) resolveInclude(name string, from location) (location, bool) {
	file, found := e.resolve(name, from)
	for _, folder := range e.headerFolders {
		if disk, err := filepath.Abs(filepath.Join(folder, name)); !found && err == nil {
			file, found = e.resolve(disk, from)
		}
	}
	return file, found
}

func (e *expander) expand(file location) error {
	// Files that include each other have guards, which would make the inner copy empty.
	if slices.Contains(e.open, file) {
		return nil
	}
	text, err := e.library.read(file)
	if err != nil {
		return err
	}
	e.read = append(e.read, file)
	e.includes, e.bytes = e.includes+1, e.bytes+len(text)
	maxBytes := MaxTextBytes
	if e.includesMacro {
		maxBytes = maxBytesWithMacros
	}
	if len(e.open) >= maxIncludeDepth || e.includes > maxIncludes || e.bytes > maxBytes {
		return fmt.Errorf("%s: the includes are past the limit of %d levels, %d files or %d MiB",
			file, maxIncludeDepth, maxIncludes, maxBytes>>20)
	}
	e.open = append(e.open, file)
	defer func() { e.open = e.open[:len(e.open)-1] }()

	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	c := &copier{expander: e, file: file, source: text, number: 1}
	directives := clsource.Directives(text)
	if !slices.ContainsFunc(directives, isPragmaOnce) {
		return c.copyFile(directives)
	}
	fmt.Fprintf(&e.text, "#ifndef ONCE_%[1]x\n#define ONCE_%[1]x\n", sha256.Sum256([]byte(file.String())))
	defer e.text.WriteString("#endif\n")
	return e.macros.InBranch(func() error { return c.copyFile(directives) })
}

func isPragmaOnce(line clsource.Line) bool {
	directive, operands := line.Directive()
	return directive == "pragma" && len(operands) > 0 && operands[0].Text == "once"
}

// A copier takes one file into the program.
type copier struct {
	*expander
	file   location
	source string
	// at is the offset up to which the source is dealt with, and number the line that it lies in.
	at, number int
}

func (c *copier) copyFile(directives []clsource.Line) error {
	c.text.WriteString(c.lineDirective())
	for _, line := range directives {
		c.macros.Follow(line)
		switch directive, operands := line.Directive(); {
		case directive == "include":
			if err := c.include(line, operands); err != nil {
				return err
			}
		case isPragmaOnce(line):
			c.drop(line)
			c.text.WriteString(c.lineDirective())
		case directive == "define":
			c.copyThrough(line.End)
			c.defines = append(c.defines, writtenDefine{line, c.text.Len(), c.lineDirective()})
		case directive == "else" || directive == "elif" || directive == "endif":
			// The compiler does not see the #line directives in a branch that it skips.
			c.copyThrough(line.End)
			c.text.WriteString(c.lineDirective())
		}
	}
	if c.at <= len(c.source) {
		c.copyThrough(len(c.source))
	}
	return nil
}

// include leaves a header that it cannot find to the compiler, which knows whether the line is reached.
func (c *copier) include(line clsource.Line, operands []clsource.Token) error {
	name, named := clsource.Header(operands)
	if !named {
		return c.includeMacro(line, operands)
	}
	header, found := c.resolveInclude(name, c.file)
	if !found {
		return nil
	}
	c.drop(line)
	err := c.expand(header)
	c.text.WriteString(c.lineDirective())
	return err
}

// includeMacro writes out each header that the macro may name, under the condition that it does.
func (c *copier) includeMacro(line clsource.Line, operands []clsource.Token) error {
	c.includesMacro = true
	c.copyUpTo(line.Tokens[0].Start)
	find := func(name string) (location, bool) { return c.resolveInclude(name, c.file) }
	choices, err := clsource.Choices(c.macros, operands, find)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", c.file, c.number, err)
	}
	if len(choices) == 0 {
		return nil
	}
	c.text.WriteString("#if 0\n")
	for _, choice := range choices {
		c.text.WriteString("#elif " + choice.Condition + "\n")
		if err := c.macros.InBranch(func() error { return c.expand(choice.File) }); err != nil {
			return err
		}
	}
	c.text.WriteString("#else\n" + c.lineDirective())
	c.copyThrough(line.End)
	c.text.WriteString("#endif\n" + c.lineDirective())
	return nil
}

func (c *copier) lineDirective() string { return fmt.Sprintf("#line %d %q\n", c.number, c.file) }

// drop leaves out a directive and its first operand. The rest of its line may open a comment.
func (c *copier) drop(line clsource.Line) {
	c.copyUpTo(line.Tokens[0].Start)
	c.advance(line.Tokens[2].End)
}

// copyUpTo copies what comes before a directive.
func (c *copier) copyUpTo(start int) {
	if before := strings.TrimRight(c.source[c.at:start], " \t\f"); before != "" {
		c.write(strings.TrimSuffix(before, "\n"))
	}
	c.advance(start)
}

// copyThrough copies up to a line end, and that too.
func (c *copier) copyThrough(end int) {
	c.write(c.source[c.at:end])
	c.advance(end)
	c.at, c.number = c.at+1, c.number+1
}

func (c *copier) advance(to int) {
	c.at, c.number = to, c.number+strings.Count(c.source[c.at:to], "\n")
}

func (c *copier) write(lines string) {
	for line := range strings.SplitSeq(lines, "\n") {
		line = strings.TrimRight(line, " \t")
		c.text.WriteString(line + "\n")
		if line != "" {
			fmt.Fprintln(c.sum, strings.Join(strings.Fields(line), " "))
		}
	}
}
