package convert

import (
	"os"
	"sync"

	"github.com/imgconv/imgconv/convert/internal/names"
)

// A meter adds up a run's progress, in bytes of input. A nil one does nothing.
type meter struct {
	mutex       sync.Mutex
	done, total int64
	show        func(done, total int64)
}

func (c *Converter) newMeter(pairs []names.Pair) *meter {
	if c.progress == nil {
		return nil
	}
	m := &meter{show: c.progress}
	for _, pair := range pairs {
		if info, err := os.Stat(pair.Input); err == nil {
			m.total += info.Size()
		}
	}
	return m
}

func (m *meter) advance(bytes int64) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done += bytes
	m.show(m.done, max(m.total, m.done))
}
