package sandbox

import (
	"fmt"
	"os/exec"
	"syscall"
)

// StartTethered starts a program on the host, in a session of its own, which ends
// if this process does, even by a kill. Call release once the program has ended.
func StartTethered(cmd *exec.Cmd) (release func(), err error) {
	sealDescriptors()
	// The guard ends the group when its input closes. Unlike a parent-death
	// signal, that reaches grandchildren.
	guard := exec.Command("/bin/sh", "-c", `read group && { read done || kill -s KILL -- "-$group"; }`)
	guard.Env = []string{}
	guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, err
	}
	dismiss := func() {
		lifeline.Close()
		_ = guard.Wait()
	}
	if err := cmd.Start(); err != nil {
		dismiss()
		return nil, err
	}
	fmt.Fprintln(lifeline, cmd.Process.Pid)
	return func() {
		fmt.Fprintln(lifeline, "done")
		dismiss()
	}, nil
}
