// Package kernelcode reads the functions of preprocessed OpenCL C. It tells which code one kernel can reach, and
// to which types that code casts a pointer. It matches brackets and does not parse, so no source is an error.
package kernelcode

import (
	"slices"

	"clsuite/internal/format/clsource"
)

// A Program is a source, divided into its functions.
type Program struct {
	tokens []clsource.Token
	// functions has several entries under one name for overloads.
	functions map[string][]function
	// outside holds the tokens that belong to no function.
	outside []clsource.Token
}

type function struct{ parameters, body tokens }

type tokens []clsource.Token

// at returns "" outside the tokens.
func (t tokens) at(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].Text
}

func (t tokens) isIdentifier(i int) bool { return t.at(i) != "" && t[i].Kind == clsource.Identifier }

// partner returns the index of the bracket that matches the one at i, or i for any other token. Where the
// bracket has no match, it returns the index of the first or the last token.
func (t tokens) partner(i int) int {
	nesting := func(text string) int {
		switch text {
		case "(", "[", "{":
			return 1
		case ")", "]", "}":
			return -1
		}
		return 0
	}
	step := nesting(t.at(i))
	for depth := step; depth != 0 && t.at(i+step) != ""; {
		i += step
		depth += nesting(t.at(i))
	}
	return i
}

// skip returns the index after the token at i, or after the brackets that it opens.
func (t tokens) skip(i int) int { return max(i, t.partner(i)) + 1 }

// Parse divides code, which has no directives.
func Parse(code []clsource.Token) *Program {
	p, t := &Program{tokens: code, functions: map[string][]function{}}, tokens(code)
	start := 0
	for i := 0; i < len(t); i++ {
		if t.at(i) != "{" {
			continue
		}
		end, closing := t.partner(i), i-1
		for t.at(closing) == ")" && t.at(t.partner(closing)-1) == "__attribute__" {
			closing = t.partner(closing) - 2
		}
		if opening := t.partner(closing); t.at(closing) == ")" && t.isIdentifier(opening-1) && start < opening && opening < closing {
			name := t.at(opening - 1)
			p.functions[name] = append(p.functions[name], function{t[opening+1 : closing], t[i : end+1]})
			p.outside, start = append(p.outside, t[start:opening+1]...), end+1
			p.outside = append(p.outside, t[closing], t[i], t[end])
		}
		i = end
	}
	p.outside = append(p.outside, t[start:]...)
	return p
}

// Reachable returns the tokens of a kernel and of all the functions that it may call. It returns the whole
// program if it does not find the kernel.
func (p *Program) Reachable(kernel string) (code []clsource.Token) {
	if p.functions[kernel] == nil {
		return p.tokens
	}
	seen := map[string]bool{kernel: true}
	for names := []string{kernel}; len(names) > 0; names = names[1:] {
		for _, f := range p.functions[names[0]] {
			code = append(append(code, f.parameters...), f.body...)
			for _, token := range f.body {
				if p.functions[token.Text] != nil && !seen[token.Text] {
					seen[token.Text], names = true, append(names, token.Text)
				}
			}
		}
	}
	return code
}

// UsesGlobalVariable reports whether a kernel may use a variable at program scope in the global address space.
// Such a variable keeps its value from one launch to the next.
func (p *Program) UsesGlobalVariable(kernel string) bool {
	reachable, t := p.Reachable(kernel), tokens(p.outside)
	var isGlobal, isOther bool
	for i := 0; i < len(t); i = t.skip(i) {
		switch text := t.at(i); {
		case text == "global" || text == "__global":
			isGlobal = true
		case text == "typedef" || text == "constant" || text == "__constant":
			isOther = true
		case text == ";" || text == "{" && t.at(i-1) == ")":
			isGlobal, isOther = false, false
		case isGlobal && !isOther && t.isIdentifier(i) && slices.Contains([]string{";", ",", "=", "["}, t.at(i+1)):
			if slices.ContainsFunc(reachable, func(used clsource.Token) bool { return used.Text == text }) {
				return true
			}
		}
	}
	return false
}
