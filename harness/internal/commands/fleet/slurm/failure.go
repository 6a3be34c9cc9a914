package slurm

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Failure is that of one of Slurm's commands. They all exit with 1, so only their messages tell the kinds apart.
type Failure struct {
	text string
	// NoAnswer is set if the controller did not answer. It may have acted all the same.
	NoAnswer bool
	// Quota is set if the queue takes no more jobs until one has ended.
	Quota bool
}

func (f *Failure) Error() string { return f.text }

// describe words a command's complaint. A lack of configuration comes after lines about DNS, which would mislead.
func describe(command, complaint string) string {
	if noConfiguration.MatchString(complaint) {
		return fmt.Sprintf("%s cannot find or read Slurm's configuration: run suite on a login node of the cluster, "+
			"or name its slurm.conf in SLURM_CONF", command)
	}
	return command + ": " + strings.TrimPrefix(complaint, command+": ")
}

// NoAnswer reports whether an error is a Failure of that kind.
func NoAnswer(err error) bool {
	f, is := errors.AsType[*Failure](err)
	return is && f.NoAnswer
}

// OverQuota reports whether an error is a Failure of that kind.
func OverQuota(err error) bool {
	f, is := errors.AsType[*Failure](err)
	return is && f.Quota
}

var (
	noAnswer = regexp.MustCompile(`(?i)timed out|unable to contact|communication connection failure|zero bytes were|` +
		`standby mode|connection (refused|reset)`)
	noConfiguration = regexp.MustCompile(`(?i)establish a configuration source|unable to process configuration file`)
	overQuota       = regexp.MustCompile(`(?i)SubmitJob|job submit limit|try again|temporarily|queue full`)
	limitName       = regexp.MustCompile(`\b(QOS|Assoc)[A-Z]\w+`)
)

// overOtherLimit looks at the limit's name, since sbatch has one message for the number of jobs, their size and
// their time. Only the first of those passes by itself.
func overOtherLimit(complaint string) bool {
	return slices.ContainsFunc(limitName.FindAllString(complaint, -1), func(name string) bool {
		return !strings.Contains(name, "Job") || strings.HasSuffix(strings.TrimSuffix(name, "Limit"), "PerJob")
	})
}
