package hugepage

import (
	"syscall"
	"unsafe"
)

// Both are powers of two, as every stack is.
const (
	hugePage = 2 << 20
	advised  = 64 << 20
)

func init() {
	// The advice sticks only to memory that is mapped already. The one way to have the runtime map
	// some, and take it back untouched and without a collection, is as the stack of a goroutine that ends.
	done := make(chan struct{})
	go func() {
		defer close(done)
		bottom := growStack[[advised * 3 / 8]byte](nil) - advised
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, bottom&^(hugePage-1), advised+hugePage, syscall.MADV_HUGEPAGE)
	}()
	<-done
	// The runtime has begun one stretch on small pages. The far end of our own stack takes the rest of that.
	growStack[[hugePage * 3 / 8]byte](nil)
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
