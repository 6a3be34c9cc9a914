package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	section := regexp.MustCompile(`(?s)Available Commands:(.*?)\n\n`)
	queue := [][]string{{}}
	for i := 0; i < len(queue); i++ {
		help, err := exec.Command("suite", slices.Concat(queue[i], []string{"--help"})...).Output()
		if err != nil || !strings.Contains(string(help), "\nExamples:\n") {
			t.Errorf("suite %s --help has no example (%v)", strings.Join(queue[i], " "), err)
		}
		if found := section.FindSubmatch(help); found != nil {
			for line := range strings.Lines(strings.TrimSpace(string(found[1]))) {
				queue = append(queue, slices.Concat(queue[i], strings.Fields(line)[:1]))
			}
		}
	}
	if len(queue) < 10 {
		t.Errorf("found only the commands %v", queue)
	}
}
