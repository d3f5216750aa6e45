package cmd

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// fitAddressSpace returns how many threads fit under `ulimit -v`, and keeps the
// program within it. To run out of addresses is a crash that cannot be caught.
func fitAddressSpace() (threads int) {
	var limit unix.Rlimit
	var pages int64
	status, _ := os.ReadFile("/proc/self/statm") // if that fails, so does Sscan
	if _, err := fmt.Sscan(string(status), &pages); err != nil || unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt
	}
	shareOneArena()
	free := max(int64(limit.Cur)-pages*int64(os.Getpagesize()), 0)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), max(free/2, addressesPerThread)))
	return int(max(free/addressesPerThread, 1))
}

// addressesPerThread covers a thread's bands, the garbage beside them, and the
// stacks of two system threads.
const addressesPerThread = 64 << 20
