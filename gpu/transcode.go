package gpu

import (
	"cmp"
	"context"
	"errors"
	"image"

	"golang.org/x/sync/errgroup"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/kernels"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/compress"
	"github.com/imgconv/imgconv/internal/transcode"
)

// A workspace is a slot with more device memory, in which one page is transcoded a
// segment of rows at a time. The two large areas take turns:
//
//	step      reads    writes
//	upload             first   (payloads)
//	decode    first    second  (blocks)
//	convert   second   first   (the output's blocks)
//	predict   first    second
//	encode    second   first   (payloads)
const (
	// areaBytes holds a 4K frame of three 16-bit channels as one segment.
	areaBytes = 60 << 20
	// tableBytes holds the tasks of a segment, and after them the flags of [kernels.LitTest].
	tableBytes = 1 << 20
	maxTasks   = (tableBytes - areaGap) / max(decodeTableBytes, encodeTableBytes)
	// areaGap lets kernels read a little past the end of an area.
	areaGap = 256

	// Inflating a strip takes about ten milliseconds however idle the device is, so it
	// takes many pages at once to keep it and the host busy. These fit in a card of 4 GB.
	maxWorkspaces = 16
)

var (
	tableArea      = area{slotBytes, tableBytes}
	firstArea      = tableArea.next(areaBytes)
	secondArea     = firstArea.next(areaBytes)
	scratchArea    = secondArea.next(areaBytes * 5 / 8)
	workspaceBytes = scratchArea.next(0).at
)

func (a area) next(size int) area { return area{alignUp(a.at+a.size+areaGap, areaGap), size} }

func alignUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// workspaceLimit is how many workspaces a device is given: those that fit in three
// quarters of its memory.
func workspaceLimit(info device.Info) int {
	if info.MaxAllocation < int64(workspaceBytes) {
		return 0
	}
	return int(min(info.Memory*3/4/int64(workspaceBytes), maxWorkspaces))
}

var _ transcode.Backend = (*backend)(nil)

func (b *backend) Prepare() error {
	var loads errgroup.Group
	for _, module := range []*kernels.Module{kernels.Decode, kernels.Encode, kernels.Layout, kernels.Pointwise} {
		loads.Go(func() error { return b.ring.device.Load(module) })
	}
	return b.withName(loads.Wait())
}

func (b *backend) Transcode(ctx context.Context, job *transcode.Job) (transcode.Result, error) {
	program, err := b.compile(job.Program)
	if err != nil || b.workspaces.size() == 0 || !canDecode(job.Source.Coding()) {
		return transcode.Result{Resumable: true}, err
	}
	t := &transcoding{job: job, program: program, source: transcode.ByRows(job.Source), result: transcode.Result{Resumable: true}}
	t.in, t.out = newSide(t.source.Grid(), t.source.Coding()), newSide(job.Sink.Grid(), job.Sink.Coding())
	if t.out.coding.Method == compress.None { // The blocks then lie as the file has them, between their heads.
		t.out.head, t.out.stride = job.Sink.HeadSize(), job.Sink.HeadSize()+t.out.blockBytes
	}
	if t.slabRows = capacity(job.Program, directPieceBytes) / t.out.grid.Width; t.slabRows == 0 {
		return t.result, nil
	}
	if t.slot, err = b.workspaces.take(); err != nil {
		return t.result, b.unlessTooSmall(err)
	}
	defer b.workspaces.giveBack(t.slot)
	defer t.memory.Release()
	if err = t.slot.loadLookups(b.workspaces.device, program.lookups); err != nil {
		return t.result, b.unlessTooSmall(err)
	}
	job.Started()
	if err = b.Prepare(); err == nil {
		err = t.run(ctx)
	}
	return t.result, err
}

// unlessTooSmall drops the errors of a device that cannot hold a workspace or a group,
// which can still run a program by itself.
func (b *backend) unlessTooSmall(err error) error {
	if failure, ok := errors.AsType[*device.Error](err); ok && failure.OutOfMemory || errors.Is(err, device.ErrSmallGroups) {
		return nil
	}
	return b.withName(err)
}

// A side is the input's or the output's chunks, and how their blocks lie in an area.
type side struct {
	grid       chunk.Grid
	coding     *chunk.Coding
	blockBytes int // This is the size of the largest block.
	// Block i starts at i*stride + head.
	stride, head int
}

func newSide(grid chunk.Grid, coding *chunk.Coding) side {
	s := side{grid: grid, coding: coding}
	s.blockBytes = coding.Shape(s.blockSize(0)).Bytes()
	s.stride = alignUp(s.blockBytes, kernels.VectorBytes)
	return s
}

// blockSize includes the rows that a deflated tile stores below the picture, since its
// checksum covers them.
func (s *side) blockSize(index int) image.Point {
	size := s.grid.BlockSize(s.grid.Address(index))
	if s.grid.Padded && s.coding.Method == compress.Deflate {
		size.Y = s.grid.ChunkHeight
	}
	return size
}

// chunkRows returns the rows of chunks that a segment touches.
func (s *side) chunkRows(seg segment) (first, count int) {
	first = seg.top / s.grid.ChunkHeight
	return first, (seg.top+seg.rows-1)/s.grid.ChunkHeight + 1 - first
}

// chunks is how many chunks a segment touches, in all planes.
func (s *side) chunks(seg segment) int {
	_, rows := s.chunkRows(seg)
	return rows * s.grid.Columns() * s.grid.Planes
}

func (s *side) fits(seg segment) bool {
	return s.chunks(seg) <= maxTasks && s.chunks(seg)*s.stride <= areaBytes
}

// A segment is the rows that are on the device at once: whole chunks of the output.
type segment struct{ top, rows int }

// A transcoding is a job under way in a workspace.
type transcoding struct {
	job      *transcode.Job
	program  *compiled
	source   chunk.Source
	in, out  side
	slabRows int // This many rows of lanes fit in the slot's own memory.
	slot     *slot
	memory   buffer.Set
	result   transcode.Result
}

// errLeftToCPU ends a job at a segment that the device cannot vouch for.
var errLeftToCPU = errors.New("left to the CPU")

// A hostError is a failure of the host's own, such as a full disk.
type hostError struct{ error }

func (t *transcoding) run(ctx context.Context) error {
	locator := t.source.NewLocator(&t.memory)
	for t.result.Rows < t.out.grid.Height && ctx.Err() == nil {
		err := t.nextSegment(locator)
		if err == nil {
			continue
		}
		err = cmp.Or(t.slot.Wait(), err) // The workspace's next user must find nothing in flight.
		clear(t.slot.held[:])
		if host, ok := errors.AsType[hostError](err); ok {
			return host.error
		} else if errors.Is(err, errLeftToCPU) {
			return nil
		}
		if !t.result.Resumable {
			return t.program.backend.withName(err)
		}
		return t.program.backend.unlessTooSmall(err)
	}
	return ctx.Err()
}

func (t *transcoding) nextSegment(locator chunk.Locator) error {
	seg, stored, err := t.chooseSegment(locator)
	if err != nil {
		return err
	}
	if err := t.decode(stored); err != nil {
		return err
	}
	outcome, err := t.convert(seg)
	if err != nil {
		return err
	}
	watched, err := t.fetchWatchedRows(seg)
	if err != nil {
		return err
	}
	if err := t.encodeAndWrite(seg); err != nil {
		return err
	}
	for y, row := range watched {
		t.job.Watch(row, y)
	}
	t.result.Rows, t.result.Resumable = t.result.Rows+seg.rows, true
	t.result.Outcome.Add(outcome)
	if t.job.Progress != nil {
		t.job.Progress(seg.rows)
	}
	return nil
}

// chooseSegment halves the rows that are left until they fit, and locates their chunks.
func (t *transcoding) chooseSegment(locator chunk.Locator) (segment, []storedChunk, error) {
	seg, unit := segment{t.result.Rows, t.out.grid.Height - t.result.Rows}, t.out.grid.ChunkHeight
	for ; ; seg.rows = alignUp(seg.rows/2, unit) {
		if t.in.fits(seg) && t.out.fits(seg) && t.out.chunks(seg)*t.scratchStride() <= scratchArea.size {
			if stored, size, err := t.locate(locator, seg); err != nil || size <= areaBytes {
				return seg, stored, err
			}
		}
		if seg.rows <= unit {
			return seg, nil, errLeftToCPU
		}
	}
}

func (t *transcoding) table() taskTable { return taskTable{t.slot.staging[:tableBytes], tableArea.at} }
