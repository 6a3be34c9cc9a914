package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

var (
	subcommands = regexp.MustCompile(`(?s)\nAvailable Commands:\n(.*?)\n\n`)
	// One space parts a flag from its value's name, and two or more from its description.
	flagLine = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)( \S)?`)
)

// commandFlags lists each command and its flags, as --help gives them.
func commandFlags(b build) (lines []string, err error) {
	for queue := [][]string{{}}; len(queue) > 0; queue = queue[1:] {
		help, err := output(exec.Command(b.suite, slices.Concat(queue[0], []string{"--help"})...))
		if err != nil {
			return nil, err
		}
		command := strings.TrimSpace("suite " + strings.Join(queue[0], " "))
		lines = append(lines, command)
		_, flags, _ := strings.Cut(string(help), "\nFlags:\n")
		for _, match := range flagLine.FindAllStringSubmatch(flags, -1) {
			short, long := match[1], match[2]
			if match[3] != "" {
				long += " VALUE"
			}
			lines = append(lines, command+" "+long)
			if short != "" {
				lines = append(lines, command+" "+short+" is "+long)
			}
		}
		if match := subcommands.FindSubmatch(help); match != nil {
			for line := range strings.Lines(string(match[1])) {
				queue = append(queue, slices.Concat(queue[0], strings.Fields(line)[:1]))
			}
		}
	}
	return lines, nil
}
