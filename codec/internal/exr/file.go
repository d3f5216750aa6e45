package exr

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/imgconv/imgconv/internal/picture"
)

// A file is the headers of its parts, each of which has a table of offsets.
type file struct {
	source   picture.Source
	flags    int
	parts    []*part
	chunksAt int64 // where the tables end
}

// Open reads the headers of a file. Its parts are pages.
func Open(source picture.Source, _ picture.ReadOptions) (picture.File, error) {
	var start [8]byte
	if err := picture.ReadAt(source, start[:], 0); err != nil {
		return nil, err
	}
	f := &file{source: source, flags: intAt(start[:], 1)}
	if !Sniff(start[:]) {
		return nil, fmt.Errorf("%w: an EXR does not start with %q", picture.ErrDamaged, start[:len(magic)])
	}
	if f.flags&^(flagTiled|flagLongNames|flagDeep|flagMultiPart) != version {
		return nil, fmt.Errorf("%w: EXR version %d with flags %#x", picture.ErrUnsupported, start[4], uint32(f.flags)&^0xff)
	}
	s := &scanner{source: source, at: int64(len(start))}
	s.Reader = bufio.NewReader(io.NewSectionReader(source, s.at, source.Size()-s.at))
	if err := f.readParts(s); err != nil {
		return nil, err
	}
	f.chunksAt = s.at
	for _, p := range f.parts {
		p.tableAt = f.chunksAt
		f.chunksAt += int64(p.chunks) * offsetSize
	}
	return f, nil
}

func (f *file) multiPart() bool { return f.flags&flagMultiPart != 0 }

func (f *file) readParts(s *scanner) error {
	for len(f.parts) == 0 || f.multiPart() {
		list, err := s.attributes()
		switch {
		case err != nil:
			return err
		case len(list) == 0 && len(f.parts) > 0:
			return nil
		case len(f.parts) == picture.MaxPages:
			return fmt.Errorf("%w: more than %d parts", picture.ErrLimit, picture.MaxPages)
		}
		p, err := newPart(list, f.flags)
		if err != nil {
			return err
		}
		f.parts = append(f.parts, p)
	}
	return nil
}

func (f *file) Pages() int { return len(f.parts) }

// headSize is the length of what says where a chunk of the part belongs.
func (f *file) headSize(p *part) int {
	size := 4 // a row
	if p.tiled {
		size = 16 // a column, a row and two levels
	}
	if f.multiPart() {
		size += 4
	}
	return size
}

// checkOffset refuses what cannot be the offset of a chunk.
func (f *file) checkOffset(offset int64) error {
	switch {
	case offset == 0:
		return fmt.Errorf("%w: a chunk is missing: the file was not written to its end", picture.ErrDamaged)
	case offset < f.chunksAt:
		return fmt.Errorf("%w: a chunk has the offset %d, and chunks start at %d", picture.ErrDamaged, offset, f.chunksAt)
	}
	return picture.CheckExtent(f.source, offset, chunkHead)
}

// checkEnd makes sure that the file's last chunk is whole, whichever part and
// level it is of.
func (f *file) checkEnd() error {
	var (
		last  int64
		owner *part
		piece = make([]byte, 512*offsetSize)
	)
	for _, p := range f.parts {
		for done := 0; done < p.chunks*offsetSize; done += len(piece) {
			table := piece[:min(len(piece), p.chunks*offsetSize-done)]
			if err := picture.ReadAt(f.source, table, p.tableAt+int64(done)); err != nil {
				return err
			}
			for ; len(table) > 0; table = table[offsetSize:] {
				offset := int64(le.Uint64(table))
				if err := f.checkOffset(offset); err != nil {
					return err
				}
				if offset > last {
					last, owner = offset, p
				}
			}
		}
	}
	return f.checkChunk(owner, last)
}

func (f *file) checkChunk(p *part, offset int64) error {
	offset += int64(f.headSize(p))
	sizes := make([]byte, 4)
	if p.deep { // of its table of counts, of its samples, and of those unpacked
		sizes = make([]byte, 24)
	}
	if err := picture.ReadAt(f.source, sizes, offset); err != nil {
		return err
	}
	size := int64(intAt(sizes, 0))
	if p.deep {
		size = int64(le.Uint64(sizes) + le.Uint64(sizes[8:]))
	}
	return picture.CheckExtent(f.source, offset+int64(len(sizes)), size)
}

// A scanner reads headers, and knows how far it has come.
type scanner struct {
	*bufio.Reader
	source picture.Source
	at     int64
}

// attributes reads one header, up to the empty name that ends it.
func (s *scanner) attributes() (list []picture.Attribute, err error) {
	for {
		var a picture.Attribute
		if a.Name, err = s.name(); err != nil || a.Name == "" {
			return list, err
		}
		if a.Type, err = s.name(); err != nil {
			return nil, err
		}
		size, err := s.bytes(4)
		if err == nil {
			a.Value, err = s.bytes(int64(le.Uint32(size)))
		}
		if err != nil {
			return nil, fmt.Errorf("attribute %q: %w", a.Name, err)
		}
		list = append(list, a)
	}
}

func (s *scanner) name() (string, error) {
	name, err := s.ReadSlice(0)
	switch {
	case len(name) > maxLongName+1:
		return "", fmt.Errorf("%w: the name at offset %d is longer than %d bytes", picture.ErrDamaged, s.at, maxLongName)
	case errors.Is(err, io.EOF):
		return "", fmt.Errorf("%w: the file is cut short: it ends in its header, after %d bytes", picture.ErrDamaged, s.source.Size())
	case err != nil:
		return "", err
	}
	s.at += int64(len(name))
	return string(name[:len(name)-1]), nil
}

func (s *scanner) bytes(n int64) ([]byte, error) {
	if err := picture.CheckExtent(s.source, s.at, n); err != nil {
		return nil, err
	}
	b := make([]byte, n)
	_, err := io.ReadFull(s, b)
	s.at += n
	return b, err
}
