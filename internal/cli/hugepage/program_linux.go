package hugepage

import "syscall"

// collapse is MADV_COLLAPSE, which package syscall predates.
const collapse = 25

// The page cache holds a program in whatever pieces it was written or read in, and every start
// faults them in one by one. The kernel gathers them once, in about 20 ms, and later finds
// nothing to do. One that cannot refuses at once.
func init() {
	fd, err := syscall.Open("/proc/self/exe", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer syscall.Close(fd)
	var file syscall.Stat_t
	if syscall.Fstat(fd, &file) != nil {
		return
	}
	if program, err := syscall.Mmap(fd, 0, int(file.Size), syscall.PROT_READ|syscall.PROT_EXEC, syscall.MAP_PRIVATE); err == nil {
		_ = syscall.Madvise(program, collapse)
		_ = syscall.Munmap(program)
	}
}
