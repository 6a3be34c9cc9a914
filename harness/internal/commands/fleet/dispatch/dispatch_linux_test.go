package dispatch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clsuite/harness/internal/record"
)

// standIn is all of Slurm's commands, by the name that it is called with. A job is a file with its node's name. It
// runs until squeue has been asked four more times. Each test's fault comes in the place of FAULT.
const standIn = `#!/bin/sh
me=${0##*/}
cd "${0%/*}"
for arg; do case $arg in --nodelist=*) node=${arg#*=} ;; esac; done
read -r polls <polls
read -r asked <asked
[ $me = squeue ] && echo $((polls + 1)) >polls
[ $me = sbatch ] && echo $((asked + 1)) >asked
running=0
for job in *.job; do
	[ -e $job ] && read -r n from <$job && [ $polls -lt $((from + 4)) ] && running=$((running + 1))
done
queue() { echo "$node $polls" >$asked.job; }
refuse() { echo "$me: error: $2" >&2; exit $1; }
state=COMPLETED code=0 reason=None
FAULT
case $me in
sinfo) printf 'n1|idle|none\nn2|idle|none\nn3|idle|none\n' ;;
sbatch) queue; echo $asked ;;
squeue) for job in *.job; do
	[ -e $job ] && read -r n from <$job || continue
	[ $polls -lt $((from + 4)) ] && echo "${job%.job}|$n|RUNNING|0|None" || echo "${job%.job}|$n|$state|$code:0|$reason"
done ;;
esac
`

func TestPassingFailuresOfSlurm(t *testing.T) {
	const (
		timeout = `"Socket timed out on send/recv operation"`
		policy  = ` Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"`
		done    = "done done done"
	)
	now := time.Now()
	clock = func() time.Time { return now }
	after = func(pause time.Duration) <-chan time.Time {
		now = now.Add(pause)
		return time.After(0)
	}
	for name, test := range map[string]struct {
		fault, states string
		jobs          int
	}{
		"a quota of one job": {
			`[ $me = sbatch -a $running = 1 ] && refuse 1 "QOSMaxSubmitJobPerUserLimit` + policy, done, 3,
		},
		"a quota that stays": {
			`[ "$node" = n1 ] && refuse 1 "AssocMaxSubmitJobLimit` + policy, "unmeasured done done", 2,
		},
		"a limit that no wait lifts": {
			`[ $me = sbatch ] && refuse 1 "QOSMaxWallDurationPerJobLimit` + policy, "sbatch: QOSMaxWall", 0,
		},
		"a job that was taken in silence": {`[ $me = sbatch -a $asked = 1 ] && queue && refuse 1 ` + timeout, done, 3},
		"a job that was lost in silence":  {`[ $me = sbatch -a $asked = 1 ] && refuse 1 ` + timeout, done, 3},
		"an squeue that fails at first":   {`[ $me = squeue -a $polls -lt 2 ] && refuse 1 ` + timeout, done, 3},
		"an squeue that fails with 0":     {`[ $me = squeue -a $polls = 1 ] && refuse 0 ` + timeout, done, 3},
		"an empty sinfo":                  {`[ $me = sinfo -a $polls = 1 ] && exit`, done, 3},
		"an empty squeue hides no end": {
			`state=NODE_FAIL; [ $me = squeue -a $polls -lt 9 ] && exit`, "failed failed failed", 3,
		},
		"jobs that Slurm has forgotten": {
			`[ $me = squeue ] && exit; [ "$node" = n2 ] && echo "job 1 ended with exit code 1" >logs/n2.log`,
			"unmeasured done unmeasured", 3,
		},
		"a busy queue": {`state=PENDING reason=Priority`, "unmeasured unmeasured unmeasured", 3},
		"a time limit": {`state=TIMEOUT`, "unmeasured unmeasured unmeasured", 3},
		"one mistake on every node": {
			`state=FAILED code=2; echo "suite: no device of $node matches" >logs/$node.log`,
			"unmeasured unmeasured unmeasured", 3,
		},
		"another error on each node": {
			`state=FAILED; [ $me = squeue ] && for n in 1 2 3; do echo "$((n - 1))|n$n|FAILED|$((n + 4)):0|None"; done && exit`,
			"failed failed failed", 3,
		},
	} {
		folder := t.TempDir()
		files := map[string]string{"polls": "0\n", "asked": "0\n"}
		for _, command := range []string{"sbatch", "squeue", "sinfo", "scancel"} {
			files[command] = strings.Replace(standIn, "FAULT", test.fault, 1)
		}
		for file, text := range files {
			if err := os.WriteFile(filepath.Join(folder, file), []byte(text), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv("PATH", folder)
		t.Run(name, func(t *testing.T) {
			roster := &record.Roster{Folder: folder}
			err := Run(t.Context(), Order{
				Roster: roster, Nodes: []string{"n1", "n2", "n3"}, Wait: time.Second,
				Show: func([]record.Node) {}, Say: t.Logf,
			})
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprintf("%s %s %s", roster.Nodes[0].State, roster.Nodes[1].State, roster.Nodes[2].State)
			}
			jobs, _ := filepath.Glob(filepath.Join(folder, "*.job"))
			if !strings.HasPrefix(got, test.states) || len(jobs) != test.jobs {
				t.Errorf("%s, with %d jobs: %v", got, len(jobs), roster.Nodes)
			}
		})
	}
}

func TestAFolderIsRefusedOnceItsManifestsHaveChanged(t *testing.T) {
	roster := &record.Roster{Folder: t.TempDir(), KernelsSHA256: "a", Nodes: []record.Node{{Name: "n1"}}}
	err := Run(t.Context(), Order{Roster: roster, KernelsSHA256: "b", Finished: map[string]bool{"n1": true}})
	if err == nil || !strings.Contains(err.Error(), "have changed") {
		t.Errorf("the error is %v", err)
	}
}
