package hugepage

import (
	"iter"
	"syscall"
	"unsafe"
)

// Each is a power of two, as every stack is.
const (
	hugePage  = 2 << 20
	advised   = 64 << 20
	mainStack = 128 << 10
)

func init() {
	// The advice sticks only to memory that is mapped already. The one way to have the runtime map some, and take it
	// back untouched and without a collection, is as the stack of a goroutine that ends. A coroutine wakes no thread.
	run, _ := iter.Pull(func(func(struct{}) bool) {
		first := (growStack[[advised * 3 / 8]byte](nil) - advised) &^ (hugePage - 1)
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, first, advised+hugePage, syscall.MADV_HUGEPAGE)
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, first, hugePage, collapse) // the runtime has begun it on small pages
	})
	run()
	growStack[[mainStack * 3 / 8]byte](nil) // in one step, while there is nothing to copy
}

// growStack makes the stack large enough to pass a T, and returns an address near its top.
//
//go:noinline
func growStack[T any](never *T) uintptr {
	if never != nil {
		pass(*never)
	}
	return uintptr(unsafe.Pointer(&never)) //nolint:gosec // only its number is used
}

//go:noinline
func pass[T any](T) {}
