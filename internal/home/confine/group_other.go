//go:build !unix

package confine

import "os/exec"

// There are no process groups here, so only the program itself is ended.
func ownGroup(*exec.Cmd) {}

func endGroup(cmd *exec.Cmd) error { return cmd.Process.Kill() }
