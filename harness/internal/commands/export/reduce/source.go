package reduce

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
)

// An option is a word, in which quotes may hold blanks. A blank may also stand between -D, -U or -I and its value.
var option = regexp.MustCompile(`(?:-[DUI]\s+)?(?:\\"|"[^"]*"|'[^']*'|\S)+`)

func splitOptions(options string) []string { return option.FindAllString(options, -1) }

func joinOptions(lists ...[]string) string { return strings.Join(slices.Concat(lists...), " ") }

// essence is the same for two sources that differ only in their layout. Its length is the size of a source.
func essence(source string) string {
	var text strings.Builder
	var previous clsource.Token
	for line := range clsource.Lines(source) {
		if line.IsDirective() {
			text.WriteString("\n" + clsource.Spell(line.Tokens) + "\n")
			continue
		}
		for _, token := range line.Tokens {
			// The lexer splits an operator such as -- into its characters.
			const joinable = "+-&|<>=*/%^!"
			areOperators := strings.Contains(joinable, token.Text) && strings.Contains(joinable, previous.Text)
			if !areOperators || token.Start > previous.End {
				text.WriteByte(' ')
			}
			text.WriteString(token.Text)
			previous = token
		}
	}
	return text.String()
}

// A declaration is a function, a variable or a type at program scope.
type declaration struct {
	start, end int
	// name is "" for one that may declare other names too.
	name string
	uses []string
}

// prune drops a source's comments, its #line marks, and the declarations that a kernel does not reach: the other
// kernels, and most of each header. C-Vise would find them too, but only by building hundreds of candidates.
// Macros can mislead it, so the outcome is a candidate like any other.
func prune(source, kernel string) string {
	var plain strings.Builder
	reached := map[string]bool{kernel: true, "": true}
	for line := range clsource.Lines(strings.ToValidUTF8(source, "?")) {
		if directive, operands := line.Directive(); directive != "line" {
			plain.WriteString(clsource.Spell(line.Tokens) + "\n")
			for _, operand := range operands {
				reached[operand.Text] = true
			}
		}
	}
	source = plain.String()
	unreached := declarations(source)
	if !slices.ContainsFunc(unreached, func(d declaration) bool { return d.name == kernel }) || kernel == "" {
		return source
	}
	for before := -1; len(unreached) != before; {
		before = len(unreached)
		unreached = slices.DeleteFunc(unreached, func(d declaration) bool {
			if reached[d.name] {
				for _, name := range d.uses {
					reached[name] = true
				}
			}
			return reached[d.name]
		})
	}
	var kept strings.Builder
	from := 0
	for _, d := range unreached {
		kept.WriteString(source[from:d.start])
		// A directive inside it may be half of an #if, or define a macro for later.
		for _, line := range clsource.Directives(source[d.start:d.end]) {
			kept.WriteString("\n" + clsource.Spell(line.Tokens) + "\n")
		}
		from = d.end
	}
	return blankLines.ReplaceAllString(kept.String()+source[from:], "")
}

var blankLines = regexp.MustCompile(`(?m)^\s*\n`)

func declarations(source string) (all []declaration) {
	tokens := clsource.Code(source)
	start, depth := 0, 0
	// outer has the tokens outside all brackets, and the outermost brackets.
	var outer []string
	for i, token := range tokens {
		if depth == 0 {
			outer = append(outer, token.Text)
		}
		switch token.Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		name, isFunction := declaredName(outer)
		if ends := token.Text == ";" || token.Text == "}" && isFunction; depth != 0 || !ends {
			continue
		}
		d := declaration{start: tokens[start].Start, end: token.End, name: name}
		for _, used := range tokens[start : i+1] {
			d.uses = append(d.uses, used.Text)
		}
		all, start, outer = append(all, d), i+1, nil
	}
	return all
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// declaredName takes the tokens of a declaration that stand outside all brackets, with "(" for a whole pair.
func declaredName(outer []string) (name string, isFunction bool) {
	hasBody := false
	for i := 0; i < len(outer); i++ {
		switch word := outer[i]; {
		case word == "__attribute__":
			i++
		case word == "(":
			isFunction = true
		case word == "=":
			if slices.Contains(outer, ",") {
				return "", false
			}
			return name, false
		case word == "," || word == "enum" && slices.Contains(outer, "{") && !slices.Contains(outer, "("):
			return "", false
		case word == "{" && hasBody, word == "{" && !isFunction && name != "struct" && name != "union":
			// A struct with a tag can be used by that tag, and by the name that follows it.
			return "", false
		case word == "{":
			hasBody = true
		case identifier.MatchString(word):
			name, isFunction = word, false
		}
	}
	return name, isFunction
}

// preprocess expands the macros, if there are any. C-Vise cannot see through them.
func preprocess(s specimen.Specimen, device record.Device) (source string, ok bool) {
	if clsource.Directives(s.Source) == nil && s.Options == "" {
		return "", false
	}
	source, err := clsource.Preprocess(s.Source, clsource.Build{Options: s.Options, Extensions: device.Extensions})
	return source, err == nil
}

// layOut formats a source with clang-format, which C-Vise needs too. Debian's has a version in its name.
func layOut(ctx context.Context, source string) string {
	programs := []string{"clang-format"}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		versioned, _ := filepath.Glob(filepath.Join(folder, "clang-format-[0-9]*"))
		programs = append(programs, versioned...)
	}
	const style = "{BasedOnStyle: LLVM, ColumnLimit: 100, MaxEmptyLinesToKeep: 0, AllowShortFunctionsOnASingleLine: Empty}"
	for _, program := range programs {
		cmd := exec.CommandContext(ctx, program, "--style="+style)
		cmd.Stdin = strings.NewReader(source)
		if formatted, err := cmd.Output(); err == nil && essence(string(formatted)) == essence(source) {
			return strings.TrimSpace(string(formatted)) + "\n"
		}
	}
	return source
}

// lineCount leaves out blank lines, and the marks that the harness adds to a source.
func lineCount(source string) (count int) {
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#line ") {
			count++
		}
	}
	return count
}
