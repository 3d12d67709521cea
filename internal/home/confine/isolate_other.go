//go:build !linux

package confine

import "os/exec"

func isolate(*exec.Cmd) bool { return false }
