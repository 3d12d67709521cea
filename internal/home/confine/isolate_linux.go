package confine

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate asks for a network namespace with nothing in it. An ordinary user
// may have one inside a user namespace, where they stay who they are.
func isolate(cmd *exec.Cmd) bool {
	attr := cmd.SysProcAttr
	attr.Cloneflags = syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}}
	return true
}
