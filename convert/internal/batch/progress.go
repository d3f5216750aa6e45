package batch

import (
	"os"
	"sync"

	"github.com/imgconv/imgconv/convert/internal/names"
)

// newProgress returns the function that adds up the inputs' bytes as they are dealt
// with, and passes the sum to show. It is nil if show is.
func newProgress(pairs []names.Pair, show func(done, total int64)) func(bytes int64) {
	if show == nil {
		return nil
	}
	var done, total int64
	for _, pair := range pairs {
		if info, err := os.Stat(pair.Input); err == nil {
			total += info.Size()
		}
	}
	var mutex sync.Mutex
	return func(bytes int64) {
		mutex.Lock()
		defer mutex.Unlock()
		done += bytes
		show(done, max(total, done))
	}
}
