package files

import (
	"sync/atomic"
	"time"
)

var transferNanoseconds atomic.Int64

// TransferTime is how long all goroutines together have spent reading inputs and
// writing outputs. No GPU can take that work off the host.
func TransferTime() time.Duration { return time.Duration(transferNanoseconds.Load()) }

func countTransfer(start time.Time) { transferNanoseconds.Add(int64(time.Since(start))) }
