//go:build unix

package script

import (
	"io"
	"os/exec"
	"syscall"
)

// A keeper is a shell that leads the command's process group. When its input closes, it ends the group and
// removes the workspace. That also happens if the worker is killed at its time limit, and can do neither itself.
type keeper struct {
	shell *exec.Cmd
	input io.Closer
}

// The group gets SIGTERM first, so that nothing writes to the folder while it is being removed.
const keeperProgram = `trap '' TERM HUP INT; read -r line; kill -s TERM 0; rm -rf -- "$1"; kill -s KILL 0`

func startKeeper(workspace string) (k keeper, err error) {
	k.shell = exec.Command("/bin/sh", "-c", keeperProgram, "clsuite-script-keeper", workspace)
	k.shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if k.input, err = k.shell.StdinPipe(); err != nil {
		return k, err
	}
	return k, k.shell.Start()
}

func (k keeper) adopt(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: k.shell.Process.Pid}
}

func (k keeper) dismiss() {
	_ = k.input.Close()
	_ = k.shell.Wait()
}
