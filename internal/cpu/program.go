package cpu

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// Sizes in samples.
const (
	grain = 8192
	// chainedBlock keeps the lanes that steps pass to each other in the L1 cache.
	chainedBlock = 1024
	// loneBlock bounds what a routine's 32-bit counters see, and what is redone.
	loneBlock = 1 << 16
	// Lanes of streamedRun samples fit no cache. They go in longer blocks, which tells
	// the routines that can to write past it, if the output starts a cache line.
	streamedRun, streamedBlock = 1 << 22, 4 * loneBlock
	cacheLine                  = 64
)

// A stage is a compiled step. It runs on the block that the workspace holds.
type stage func(w *workspace, counts *kernel.Counts)

// A workspace is the memory that one call of Run needs.
type workspace struct {
	samples int
	lanes   [][]byte            // the current block of every lane
	tail    [3][8 * stride]byte // a call's lanes, padded

	// A stage of several parts runs them in a workspace, and with counts, of its own.
	inner  *workspace
	counts kernel.Counts
}

// compiled is a program that runs block by block, every stage on each.
type compiled struct {
	types      []sample.Type
	external   int // inputs and outputs
	block      int
	stages     []stage
	workspaces sync.Pool
}

func (m *member) Compile(program *kernel.Program) (kernel.Kernel, error) {
	c := &compiled{types: program.Lanes, external: program.Inputs + program.Outputs, block: loneBlock}
	if len(program.Steps) > 1 {
		c.block = chainedBlock
	}
	for _, step := range program.Steps {
		c.stages = append(c.stages, m.routines.stage(step))
	}
	c.workspaces.New = func() any { return c.newWorkspace() }
	return c, nil
}

// byDefinition is the stage that any step can fall back on.
func byDefinition(step kernel.Step) stage {
	return func(w *workspace, counts *kernel.Counts) { step.Apply(w.lanes, counts) }
}

func (c *compiled) newWorkspace() *workspace {
	w := &workspace{lanes: make([][]byte, len(c.types))}
	for i := c.external; i < len(c.types); i++ {
		w.lanes[i] = make([]byte, c.block*c.types[i].Size())
	}
	return w
}

func (c *compiled) Grain() int { return grain }

func (c *compiled) Run(lanes [][]byte, counts *kernel.Counts) error {
	n, err := c.measure(lanes)
	if err != nil {
		return err
	}
	w := c.workspaces.Get().(*workspace)
	block, first := c.blocks(lanes, n)
	for start := 0; start < n; start, first = start+w.samples, block {
		w.samples = min(first, n-start)
		for i, t := range c.types {
			if i < c.external {
				w.lanes[i] = lanes[i][start*t.Size():]
			}
			w.lanes[i] = w.lanes[i][:w.samples*t.Size()]
		}
		for _, run := range c.stages {
			run(w, counts)
		}
	}
	clear(w.lanes[:c.external]) // the pool must not keep the caller's memory alive
	c.workspaces.Put(w)
	return nil
}

// blocks gives the number of samples in each block, and in the first.
func (c *compiled) blocks(lanes [][]byte, n int) (block, first int) {
	if n < streamedRun || len(c.stages) > 1 || len(c.types) > c.external {
		return c.block, c.block
	}
	last := c.external - 1
	past := int(uintptr(unsafe.Pointer(&lanes[last][0])) % cacheLine)
	return streamedBlock, streamedBlock - past/c.types[last].Size()
}

// measure returns the number of samples in each lane. Assembly trusts it.
func (c *compiled) measure(lanes [][]byte) (n int, err error) {
	if len(lanes) != c.external {
		return 0, fmt.Errorf("the program takes %d lanes, not %d", c.external, len(lanes))
	}
	for i, lane := range lanes {
		size := c.types[i].Size()
		if i == 0 {
			n = len(lane) / size
		}
		if len(lane) != n*size {
			return 0, fmt.Errorf("lane %d has %d bytes, not the %d of %d %v samples", i, len(lane), n*size, n, c.types[i])
		}
	}
	return n, nil
}
