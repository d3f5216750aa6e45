package ifd

import "fmt"

// Chunking says whether a directory's samples lie in tiles or in strips.
type Chunking struct{ Tiled bool }

// ChunkName is the word for one chunk in a message.
func (c Chunking) ChunkName() string {
	if c.Tiled {
		return "tile"
	}
	return "strip"
}

// ChunkError names the chunk that err is about.
func (c Chunking) ChunkError(index int, err error) error {
	return fmt.Errorf("%s %d: %w", c.ChunkName(), index, err)
}
