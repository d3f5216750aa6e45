package cmd

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// patience is how long work runs before it is worth a bar.
const patience = 500 * time.Millisecond

// progress is the bar for long work. A nil progress shows nothing.
type progress struct {
	mutex       sync.Mutex
	start       time.Time
	done, total int64
	bar         *progressbar.ProgressBar
}

// newProgress returns nil unless someone is watching.
func newProgress(totalBytes int64, quiet bool) *progress {
	if quiet || totalBytes == 0 || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return &progress{start: time.Now(), total: totalBytes}
}

// advance and the other methods ignore errors: a bar that cannot be drawn is no
// reason to stop.
func (p *progress) advance(bytes int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += bytes
	if p.bar == nil {
		if time.Since(p.start) < patience {
			return
		}
		// The bar measures its rate from its own start.
		p.total, p.done = max(p.total-p.done, 1), 0
		p.bar = progressbar.NewOptions64(p.total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowBytes(true), progressbar.OptionFullWidth(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(min(p.done, p.total))
}

// around takes the bar off the terminal while something else is printed.
func (p *progress) around(write func()) {
	if p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.bar != nil {
			_ = p.bar.Clear()
		}
	}
	write()
}

func (p *progress) clear() { p.around(func() {}) }
