//go:build unix

package confine

import (
	"os/exec"
	"syscall"
)

// ownGroup starts a session, so that the program has no terminal to prompt on either.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func endGroup(cmd *exec.Cmd) error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
