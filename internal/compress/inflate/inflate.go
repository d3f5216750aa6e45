// Package inflate decodes zlib streams (RFC 1950 and 1951). It is tuned for
// pictures, which are mostly literals and short matches.
package inflate

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/imgconv/imgconv/internal/compress/adler"
)

const (
	historyBytes = 32 << 10 // how far back a match can reach
	windowBytes  = historyBytes + 128<<10
	inputBytes   = 64 << 10
	// lookahead is more input than any one step takes, a block's header included.
	lookahead = 1 << 10
)

// A stage is the part of the stream that comes next.
type stage int

const (
	streamHeader stage = iota
	blockHeader
	storedBytes
	codedSymbols
	trailer
	finished
)

// A Decoder decodes one stream after another, and its zero value is ready. It
// ignores what follows a stream, and gives io.ErrUnexpectedEOF for a short one.
type Decoder struct {
	progress
	codes
	input  []byte // holds src while streaming
	window []byte // history, then bytes to deliver
}

// progress is the position in one stream.
type progress struct {
	source io.Reader // what follows src; nil if nothing does
	src    []byte
	pos    int // in bits

	stage     stage
	lastBlock bool
	left      int // bytes of the stored block or the match that are not written yet
	distance  int // of that match
	sum       uint32

	delivered, filled int // positions in the window
	err               error
}

// Decode decodes the whole stream in src into dst and returns its decoded size.
// That may exceed len(dst): the excess is verified and dropped. If it is less,
// the rest of dst holds nothing of use.
func (d *Decoder) Decode(dst, src []byte) (int, error) {
	d.progress = progress{src: src, sum: adler.Initial}
	n, err := d.inflate(dst, 0)
	if err != nil || d.stage == finished {
		return n, err
	}
	d.keepHistory(dst)
	for err == nil && d.stage != finished {
		err = d.advanceWindow()
		n += d.filled - d.delivered
	}
	return n, err
}

// Reset begins a stream that Read then delivers. It reads ahead in source.
func (d *Decoder) Reset(source io.Reader) {
	if d.input == nil {
		d.input = make([]byte, inputBytes)
	}
	d.progress = progress{source: source, sum: adler.Initial}
}

// Read returns io.EOF only once the checksum is verified.
func (d *Decoder) Read(b []byte) (int, error) {
	for d.delivered == d.filled {
		switch {
		case d.err != nil:
			return 0, d.err
		case d.stage == finished:
			return 0, io.EOF
		}
		d.err = d.advanceWindow()
	}
	n := copy(b, d.window[d.delivered:d.filled])
	d.delivered += n
	return n, nil
}

func (d *Decoder) advanceWindow() (err error) {
	d.keepHistory(d.window[:d.filled])
	d.delivered = d.filled
	d.filled, err = d.inflate(d.window, d.filled)
	return err
}

func (d *Decoder) keepHistory(decoded []byte) {
	if d.window == nil {
		d.window = make([]byte, windowBytes)
	}
	d.filled = copy(d.window, decoded[max(0, len(decoded)-historyBytes):])
}

// inflate decodes into dst[out:], after the history in dst[:out], until the
// stream ends or has a byte that does not fit. It returns the new out.
func (d *Decoder) inflate(dst []byte, out int) (int, error) {
	for d.stage != finished && (d.left == 0 || out < len(dst)) {
		if err := d.topUp(); err != nil {
			return out, err
		}
		end, err := d.step(dst, out)
		if d.exhausted() {
			return out, io.ErrUnexpectedEOF
		}
		d.sum, out = adler.Update(d.sum, dst[out:end]), end
		if errors.Is(err, errFull) {
			break
		} else if err != nil {
			return out, err
		}
	}
	return out, nil
}

// errFull stops decoding before a literal that there is no room for.
var errFull = errors.New("no room")

func (d *Decoder) step(dst []byte, out int) (int, error) {
	switch d.stage {
	case streamHeader:
		return out, d.readStreamHeader()
	case blockHeader:
		return out, d.readBlockHeader()
	case storedBytes:
		return d.copyStored(dst, out)
	case codedSymbols:
		return d.decodeSymbols(dst, out)
	default:
		return out, d.verifyTrailer()
	}
}

func (d *Decoder) readStreamHeader() error {
	const deflateMethod, largestWindow, presetDictionary = 8, 7, 0x20
	method, window, flags := d.take(4), d.take(4), d.take(8)
	switch header := window<<12 | method<<8 | flags; {
	case method != deflateMethod || window > largestWindow || header%31 != 0:
		return fmt.Errorf("%#04x is not a zlib header", header)
	case flags&presetDictionary != 0:
		return errors.New("the zlib stream needs a preset dictionary")
	}
	d.stage = blockHeader
	return nil
}

func (d *Decoder) verifyTrailer() error {
	d.alignToByte()
	if stored := bits.ReverseBytes32(uint32(d.take(32))); stored != d.sum {
		return fmt.Errorf("the zlib checksum is %#08x, but the data give %#08x", stored, d.sum)
	}
	d.stage = finished
	return nil
}

// hungry reports whether the next step could run past src with more to come.
func (p *progress) hungry() bool { return p.source != nil && len(p.src)-p.pos/8 < lookahead }

// exhausted reports whether bits were taken that the stream does not have.
func (p *progress) exhausted() bool { return p.pos > 8*len(p.src) }

func (d *Decoder) topUp() error {
	if !d.hungry() {
		return nil
	}
	kept := copy(d.input, d.src[d.pos/8:])
	d.src, d.pos = d.input[:kept], d.pos%8
	n, err := io.ReadAtLeast(d.source, d.input[kept:], lookahead)
	d.src = d.input[:kept+n]
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		d.source, err = nil, nil
	}
	return err
}

const peekBits = 57

// peek returns the next peekBits or more, with zeros past the end of src.
func (p *progress) peek() uint64 {
	rest := p.src[min(p.pos>>3, len(p.src)):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (p.pos & 7)
}

func (p *progress) take(n int) int {
	value := p.peek() & (1<<n - 1)
	p.pos += n
	return int(value)
}

func (p *progress) alignToByte() { p.pos = (p.pos + 7) &^ 7 }
