package buffer

import (
	"sync"
	"unsafe"
)

// A conversion of one frame is over in a few hundredths of a second, up to a twentieth of
// which would go on faulting in its buffers page by page. So the first buffers are cut from
// a reserve outside the heap, in huge pages where the system has them.
const reserveBytes, hugePage = 8 << 20, 2 << 20

var reserveMemory [reserveBytes + hugePage]byte

// A reserve hands out pieces of its memory, and keeps those that come back.
type reserve struct {
	mutex  sync.Mutex
	memory []byte
	used   int
	idle   map[int][]*[]byte // by capacity
}

var theReserve = sync.OnceValue(func() *reserve {
	start := -uintptr(unsafe.Pointer(&reserveMemory)) % hugePage
	memory := reserveMemory[start:][:reserveBytes]
	adviseHugePages(memory)
	return &reserve{memory: memory, idle: map[int][]*[]byte{}}
})

// take returns a buffer of that capacity, or nil if there is no room for one.
func (r *reserve) take(capacity int) *[]byte {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if idle := r.idle[capacity]; len(idle) > 0 {
		r.idle[capacity] = idle[:len(idle)-1]
		return idle[len(idle)-1]
	}
	if capacity > len(r.memory)-r.used {
		return nil
	}
	r.used += capacity
	return new(r.memory[r.used-capacity : r.used : r.used])
}

// takeBack keeps a buffer if it is one of the reserve's, and reports whether it is.
func (r *reserve) takeBack(b *[]byte) bool {
	if uintptr(unsafe.Pointer(&(*b)[0]))-uintptr(unsafe.Pointer(&r.memory[0])) >= uintptr(len(r.memory)) {
		return false
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.idle[cap(*b)] = append(r.idle[cap(*b)], b)
	return true
}
