package kernels

import "unsafe"

// A Launch is one run of a kernel. Every kernel takes two parameters: the queue's
// device memory, and a struct of arguments.
type Launch struct {
	Module *Module
	Name   string
	// Threads is the least number of threads to start. It is rounded up to whole groups.
	Threads int
	// GroupSize is set if the threads of a work-group cooperate, and there must be
	// exactly that many. Otherwise the device chooses.
	GroupSize int
	Args      []byte
}

// ForThreads is the launch of a kernel whose threads are independent.
func ForThreads[Args any](module *Module, name string, threads int, args Args) Launch {
	return Launch{Module: module, Name: name, Threads: threads, Args: Bytes([]Args{args})}
}

// ForGroups is the launch of a kernel whose work-groups each have a task of their own.
func ForGroups[Args any](module *Module, name string, groups, groupSize int, args Args) Launch {
	return Launch{Module: module, Name: name, Threads: groups * groupSize, GroupSize: groupSize, Args: Bytes([]Args{args})}
}

// Bytes views structs that the host shares with a device as their bytes.
func Bytes[Shared any](structs []Shared) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(structs))), len(structs)*int(unsafe.Sizeof(structs[0])))
}

// View is the inverse of [Bytes].
func View[Shared any](memory []byte, count int) []Shared {
	var one Shared
	return unsafe.Slice((*Shared)(unsafe.Pointer(unsafe.SliceData(memory[:count*int(unsafe.Sizeof(one))]))), count)
}
