package pipeline

import "github.com/imgconv/imgconv/internal/picture"

const (
	// bandBytes keeps a band, at each of its stages, within a core's L2 cache.
	bandBytes = 256 << 10
	// bytesEach turns the grain of a device, which wants more, into a size.
	bytesEach = 4
	// spanBytes is how large a span may grow to end where a source block does.
	spanBytes = 4 << 20
)

// A shape says how many rows are handled at once.
type shape struct {
	piece int // are decoded: whole blocks of the source
	band  int // are encoded: whole blocks of the output
	span  int // are one worker's share: whole blocks of the output
	bytes int // that a worker needs, roughly
}

func chooseShape(access picture.Access, outputRows, sourceRowBytes, outputRowBytes, grain int) shape {
	rowBytes := max(sourceRowBytes, outputRowBytes)
	cached := max(1, max(bandBytes, grain*bytesEach)/rowBytes)
	s := shape{piece: wholeBlocks(cached, access.Rows), band: wholeBlocks(cached, outputRows)}
	both := access.Rows / gcd(access.Rows, outputRows) * outputRows
	switch roomy := max(spanBytes/rowBytes, access.Rows, outputRows); {
	case access.Sequential:
		s.piece, s.span = s.band, s.band
	case both <= roomy:
		s.span = wholeBlocks(cached, both)
	default: // two workers decode the block that their spans share
		s.span = wholeBlocks(roomy+outputRows-1, outputRows)
	}
	s.bytes = 2*s.piece*sourceRowBytes + (2*s.band+s.span)*outputRowBytes
	return s
}

// A keeper is a writer whose encoders need more than the band and the span that
// an output's do.
type keeper interface {
	// ExtraBytes is that need, for a span of that many bands of that many rows.
	ExtraBytes(bands, rows int) int
}

// extraBytes is what a worker needs besides rows.
func (s shape) extraBytes(writer picture.Writer, channels int) int {
	// Each channel has lanes of its own, in the transfer and in the kernel.
	const bytesPerChannel = 2 << 10
	extra := channels * bytesPerChannel
	if k, ok := writer.(keeper); ok {
		extra += k.ExtraBytes((s.span+s.band-1)/s.band, s.band) * 3 / 2 // there are three encoders to two workers
	}
	return extra
}

// wholeBlocks rounds rows down to a multiple of block, but not to none.
func wholeBlocks(rows, block int) int { return max(1, rows/block) * block }

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
