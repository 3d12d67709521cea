package hugepage

import (
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 << 20
	advised  = 64 << 20  // a power of two, as every stack is
	deep     = 256 << 10 // the stack that following ordinary code needs
)

// skipped is never touched, and so costs nothing.
var skipped [][]byte

func init() {
	// The runtime has begun one stretch on small pages, so the rest of that is passed over.
	const large = 128 << 10 // enough to come from the end of the heap
	skipped = append(skipped, make([]byte, large+1))
	end := address(&skipped[0][large])
	skipped = append(skipped, make([]byte, large+hugePage-(end+large)%hugePage))
	advise(end)

	// The advice sticks only to memory that is mapped already. The one way to have the runtime map
	// some, and take it back untouched and without a collection, is as the stack of a goroutine that ends.
	done := make(chan struct{})
	go func() {
		defer close(done)
		advise(growStack[[advised * 3 / 8]byte](nil) - advised)
	}()
	<-done
	growStack[[deep * 3 / 8]byte](nil)
}

func advise(from uintptr) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, from&^(hugePage-1), advised+hugePage, syscall.MADV_HUGEPAGE)
}

// growStack makes the stack large enough to pass a T, and returns an address near its top.
//
//go:noinline
func growStack[T any](never *T) uintptr {
	if never != nil {
		pass(*never)
	}
	return address(&never)
}

//go:noinline
func pass[T any](T) {}

func address[T any](p *T) uintptr {
	return uintptr(unsafe.Pointer(p)) //nolint:gosec // only its number is used
}
