package engine

import (
	"math"
	"sync"
	"time"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/transcode"
)

// A Spare is a GPU that the backend "auto" may bring in. It is opened at most once,
// and only for a run that looks long enough to gain by it.
type Spare struct {
	// Open returns the best GPU, with its kernels loaded.
	Open func() (transcode.Backend, error)

	once   sync.Once
	mutex  sync.Mutex
	device transcode.Backend // nil until it is open
	closed bool
}

// start opens the device in the background. If that fails, runs stay on the CPU.
func (s *Spare) start() {
	s.once.Do(func() {
		go func() {
			device, err := s.Open()
			s.mutex.Lock()
			defer s.mutex.Unlock()
			if err == nil && s.closed {
				_ = device.Close() // nobody is left to tell
			} else if err == nil {
				s.device = device
			}
		}()
	})
}

func (s *Spare) opened() transcode.Backend {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.device
}

// Close frees the device. It does not wait for one that is still starting.
func (s *Spare) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed = true; s.device == nil {
		return nil
	}
	return s.device.Close()
}

// What a GPU is expected to cost, before it has been tried. docs/performance.md has
// the measurements behind these.
const (
	startSeconds = 0.7
	// hostBytesPerSecond is how fast one core reads and writes files in memory.
	hostBytesPerSecond = 1.5e9
	// deviceBytesPerSecond is how fast a card turns out decoded samples.
	deviceBytesPerSecond = 7e9

	// A run of fewer files has too little in flight to keep a device busy.
	leastFiles = 8
	// The CPU is watched for at least firstLook, and a device for probation, before either is judged.
	firstLook = 50 * time.Millisecond
	probation = time.Second
)

// A dispatcher decides, as a run goes on, whether its pages go to the spare GPU.
type dispatcher struct {
	spare   *Spare
	threads int
	now     func() time.Time

	mutex sync.Mutex
	start time.Time
	// These add up the pages begun so far: the bytes of their files, and of the samples
	// that they decode and encode. Pages that no device could take count in other.
	stored, decoded, encoded, other float64

	wanted, dismissed bool
	cpuRate           float64 // in bytes of input a second
	// The device is judged by the bytes done since its first page was finished.
	trialStart time.Time
	trialDone  int64
	onTrial    bool
}

// ForRun returns an engine for a run of so many files, and a function to be told of
// its progress in bytes of input. That is nil if progress would change nothing.
func (e *Engine) ForRun(files int) (*Engine, func(done, total int64)) {
	if e.Spare == nil || files < leastFiles {
		return e, nil
	}
	run := *e
	run.dispatcher = &dispatcher{spare: e.Spare, threads: e.Pool.Threads(), now: time.Now, start: time.Now()}
	return &run, run.dispatcher.observe
}

// deviceFor notes a page, and returns the device that it should go to, or nil. The
// job is nil for a page that no device could take.
func (d *dispatcher) deviceFor(job *transcode.Job, stored int64, in, out *picture.Header) transcode.Backend {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if job == nil {
		d.other += float64(stored)
		return nil
	}
	d.stored += float64(stored)
	d.decoded += float64(in.Height) * float64(in.RowBytes())
	d.encoded += float64(out.Height) * float64(out.RowBytes())
	if !d.wanted || d.dismissed {
		return nil
	}
	return d.spare.opened()
}

// finished is told when the device has dealt with a page. One that fails is not used again.
func (d *dispatcher) finished(err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.onTrial, d.dismissed = true, d.dismissed || err != nil
}

func (d *dispatcher) observe(done, total int64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	now := d.now()
	switch elapsed := now.Sub(d.start); {
	case d.onTrial && d.trialStart.IsZero():
		d.trialStart, d.trialDone = now, done
	case d.onTrial:
		if trial := now.Sub(d.trialStart); trial > probation && float64(done-d.trialDone)/trial.Seconds() < d.cpuRate {
			d.dismissed = true // the card is slow, or busy with other work
		}
	case d.wanted && d.spare.opened() != nil: // pages are leaving the CPU, so its rate is known as well as it will be
	case elapsed > firstLook && done > 0:
		d.cpuRate = float64(done) / elapsed.Seconds()
		if left := float64(total - done); !d.wanted && d.deviceSeconds(left) < left/d.cpuRate {
			d.wanted = true
			d.spare.start()
		}
	}
}

// deviceSeconds estimates how long so many bytes of input would take with a device.
func (d *dispatcher) deviceSeconds(left float64) float64 {
	if d.stored == 0 {
		return math.Inf(1)
	}
	scale := left / (d.stored + d.other)
	host := (d.stored + d.encoded/2) / (hostBytesPerSecond * float64(d.threads)) // compression about halves the output
	return startSeconds + scale*(max(host, d.decoded/deviceBytesPerSecond)+d.other/d.cpuRate)
}
