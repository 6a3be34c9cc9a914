package clsource

import (
	"slices"
	"strconv"
	"strings"
)

// precedences lists C's binary operators, from those that bind least.
var precedences = [][]string{
	{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
}

// longestCondition bounds the depth of the recursion.
const longestCondition = 1 << 16

// evaluate returns the value of an #if's expression, in which the names that are left count as 0. It reports
// no mistakes, since the compiler will.
func evaluate(words []string) int64 {
	c := condition(words[:min(len(words), longestCondition)])
	return c.choice()
}

// A condition holds the words that have not been read.
type condition []string

func (c *condition) next() (word string) {
	if len(*c) > 0 {
		word, *c = (*c)[0], (*c)[1:]
	}
	return word
}

func (c *condition) startsWith(words ...string) bool {
	return len(*c) > 0 && slices.Contains(words, (*c)[0])
}

func (c *condition) choice() int64 {
	test := c.binary(0)
	if !c.startsWith("?") {
		return test
	}
	c.next()
	then, _, otherwise := c.choice(), c.next(), c.choice()
	if test != 0 {
		return then
	}
	return otherwise
}

func (c *condition) binary(level int) int64 {
	if level == len(precedences) {
		return c.operand()
	}
	value := c.binary(level + 1)
	for c.startsWith(precedences[level]...) {
		value = apply(c.next(), value, c.binary(level+1))
	}
	return value
}

func (c *condition) operand() int64 {
	switch word := c.next(); word {
	case "(":
		defer c.next()
		return c.choice()
	case "!":
		return truth(c.operand() == 0)
	case "~":
		return ^c.operand()
	case "-", "+":
		return apply(word, 0, c.operand())
	case "true":
		return 1
	default:
		if quoted, isCharacter := strings.CutPrefix(word, "'"); isCharacter {
			// Go's octal escapes have three digits, so this fails for '\0', and rightly gives 0.
			character, _, _, _ := strconv.UnquoteChar(quoted, '\'')
			return int64(character)
		}
		// This is a call such as __has_extension(name).
		if c.startsWith("(") {
			*c = (*c)[min(Closing(*c)+1, len(*c)):]
		}
		value, _ := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
		return int64(value)
	}
}

func apply(operator string, a, b int64) int64 {
	if b == 0 && (operator == "/" || operator == "%") {
		return 0
	}
	switch operator {
	case "/":
		return a / b
	case "%":
		return a % b
	}
	return map[string]int64{
		"||": truth(a != 0 || b != 0), "&&": truth(a != 0 && b != 0), "|": a | b, "^": a ^ b, "&": a & b,
		"==": truth(a == b), "!=": truth(a != b), "<": truth(a < b), ">": truth(a > b), "<=": truth(a <= b), ">=": truth(a >= b),
		"<<": a << uint64(b), ">>": a >> uint64(b), "+": a + b, "-": a - b, "*": a * b,
	}[operator]
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
