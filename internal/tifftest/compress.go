package tifftest

import (
	"bytes"
	"compress/zlib"
)

// The values of the compression tag that a [Page] can have.
const (
	None       = 1
	LZW        = 5
	Deflate    = 8
	PackBits   = 32773
	OldDeflate = 32946
)

func compress(compression int, plain []byte) []byte {
	switch compression {
	case LZW:
		return CompressLZW(plain)
	case Deflate, OldDeflate:
		var out bytes.Buffer
		w, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed) // the level is valid, and a Buffer never fails
		_, _ = w.Write(plain)
		_ = w.Close()
		return out.Bytes()
	case PackBits:
		return packBits(plain)
	}
	return plain
}

// CompressZlib makes a zlib stream that is flushed after each part.
func CompressZlib(level int, parts ...[]byte) []byte {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, level) // Callers give valid levels, and a Buffer never fails.
	for _, part := range parts {
		_, _ = w.Write(part)
		_ = w.Flush()
	}
	_ = w.Close()
	return b.Bytes()
}

// CompressLZW makes a TIFF LZW stream.
func CompressLZW(plain []byte) []byte {
	const clearCode, endCode, firstCode, lastCode = 256, 257, 258, 4094
	var out []byte
	table, held, heldBits, width := map[int]int{}, 0, 0, 9
	put := func(code int) {
		held, heldBits = held<<width|code, heldBits+width
		for ; heldBits >= 8; heldBits -= 8 {
			out = append(out, byte(held>>(heldBits-8)))
		}
	}
	put(clearCode)
	for len(plain) > 0 {
		code, key := int(plain[0]), -1
		for plain = plain[1:]; len(plain) > 0; plain = plain[1:] {
			longer, ok := table[code<<8|int(plain[0])]
			if !ok {
				key = code<<8 | int(plain[0])
				break
			}
			code = longer
		}
		put(code)
		defined := firstCode + len(table)
		table[key] = defined
		switch defined + 1 {
		case lastCode:
			put(clearCode)
			clear(table)
			width = 9
		case 1 << width:
			width++
		}
	}
	put(endCode)
	return append(out, byte(held<<(8-heldBits)))
}

func packBits(plain []byte) []byte {
	out := []byte{128} // means nothing
	for len(plain) > 0 {
		n := 1
		for n < min(len(plain), 128) && plain[n] == plain[0] {
			n++
		}
		if n > 1 {
			out = append(out, byte(1-n), plain[0])
		} else {
			n = min(len(plain), 1+int(plain[0])%128)
			out = append(append(out, byte(n-1)), plain[:n]...)
		}
		plain = plain[n:]
	}
	return out
}
