package stage

import (
	"image"
	"sync"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// chunkRows shares a page's decoded rows of chunks among the decoders of a stage that reads
// a margin around each band. Without it, each row would also be decoded for both its neighbours.
type chunkRows struct {
	header       *picture.Header
	rows, margin int
	memory       *buffer.Set

	mutex sync.Mutex
	held  map[int]*chunkRow
	spare []canvas
}

type chunkRow struct {
	ready  chan struct{}
	canvas canvas
	err    error
	// unmade counts the output rows that have yet to read this one, and readers the visits under way.
	unmade, readers int
}

// visit shows the rows of chunks that the output rows from y on need, each with its top row.
func (c *chunkRows) visit(input picture.Decoder, y, rows int, see func(band picture.Band, top int)) error {
	end := min(y+rows+c.margin, c.header.Height)
	for top := max(y-c.margin, 0) / c.rows * c.rows; top < end; top += c.rows {
		row, claimed := c.hold(top, 1)
		if claimed {
			c.decode(input, row, top)
		}
		select {
		case <-row.ready:
		default:
			c.decodeAhead(input, top)
			<-row.ready
		}
		if row.err != nil {
			return row.err
		}
		see(row.canvas.Band, top)
		c.release(row, top, c.dependants(top, y, y+rows))
	}
	return nil
}

// dependants counts the output rows, from y up to end, that read the row of chunks at top.
func (c *chunkRows) dependants(top, y, end int) int {
	return min(top+c.rows+c.margin, end) - max(top-c.margin, y)
}

// hold returns a row of chunks, and whether the caller is the first to ask and so must decode it.
func (c *chunkRows) hold(top, readers int) (row *chunkRow, claimed bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if row = c.held[top]; row == nil {
		row, claimed = &chunkRow{ready: make(chan struct{}), unmade: c.dependants(top, 0, c.header.Height)}, true
		if n := len(c.spare) - 1; n >= 0 {
			row.canvas, c.spare = c.spare[n], c.spare[:n]
		} else {
			row.canvas = newCanvas(c.header, c.memory)
		}
		row.canvas.Resize(min(c.rows, c.header.Height-top))
		c.held[top] = row
	}
	row.readers += readers
	return row, claimed
}

func (c *chunkRows) release(row *chunkRow, top, made int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	row.readers--
	if row.unmade -= made; row.unmade <= 0 && row.readers == 0 {
		delete(c.held, top)
		c.spare = append(c.spare, row.canvas)
	}
}

func (c *chunkRows) decode(input picture.Decoder, row *chunkRow, top int) {
	defer close(row.ready)
	var band picture.Band
	if band, row.err = input.Decode(top, row.canvas.Rows); row.err == nil {
		row.canvas.paste(band, 0, band.Width, image.Point{})
	}
}

// decodeAhead gives a decoder that would wait for another the next row that nobody has.
func (c *chunkRows) decodeAhead(input picture.Decoder, top int) {
	for top += c.rows; top < c.header.Height; top += c.rows {
		if row, claimed := c.hold(top, 0); claimed {
			c.decode(input, row, top)
			return
		}
	}
}
