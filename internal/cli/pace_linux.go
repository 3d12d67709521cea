package cli

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A ballast is an argument so large that passing it needs a stack the size of floor.
type ballast [floor * 3 / 8]byte

// preferHugePages asks for huge pages under the heap's first floor bytes. Touching each
// small page for the first time is a quarter of the CPU of a vet that is over in milliseconds.
//
// The advice sticks only to memory that is mapped already. The one way to have the runtime map
// some, and take it back untouched and without a collection, is as the stack of a goroutine that ends.
// If a runtime does otherwise, only the gain is lost.
func preferHugePages() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		adviseStack(nil)
	}()
	<-done
}

//go:noinline
func adviseStack(never *ballast) {
	if never != nil {
		weigh(*never)
	}
	const hugePage = 2 << 20
	within := uintptr(unsafe.Pointer(&never)) //nolint:gosec // only its number is used
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, (within-floor)&^(hugePage-1), floor+hugePage, unix.MADV_HUGEPAGE)
}

//go:noinline
func weigh(ballast) {}
