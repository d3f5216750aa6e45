package inflate

import (
	"encoding/binary"
	"hash/adler32"
	"math/rand/v2"
	"slices"

	"github.com/imgconv/imgconv/internal/tifftest"
)

// picture makes n bytes of 16-bit differences with the given noise.
func picture(n int, noise float64) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var b []byte
	for len(b) < n {
		b = binary.LittleEndian.AppendUint16(b, uint16(int(random.NormFloat64()*noise)))
	}
	return b[:n]
}

// repeats makes n bytes with matches of every length, at short and long distances.
func repeats(n int) []byte {
	random := rand.New(rand.NewPCG(3, 4))
	b := []byte{0}
	for len(b) < n {
		for range random.IntN(20) {
			b = append(b, byte(random.Uint32()))
		}
		distance := 1 + random.IntN(min(len(b), 1<<random.IntN(16)))
		for range random.IntN(1 << random.IntN(10)) {
			b = append(b, b[len(b)-distance])
		}
	}
	return b[:n]
}

var compress = tifftest.CompressZlib

// A script writes by hand the streams that no encoder would.
type script struct {
	bits             []byte // one in each
	mains, distances []uint8
}

func (s *script) put(value, n int) *script {
	for i := range n {
		s.bits = append(s.bits, byte(value>>i&1))
	}
	return s
}

func (s *script) code(lengths []uint8, symbol int) *script {
	position, n := 0, int(lengths[symbol])
	for other, length := range lengths {
		if length != 0 && (int(length) < n || int(length) == n && other < symbol) {
			position += 1 << maxCodeBits >> length
		}
	}
	for i := range n {
		s.put(position>>(maxCodeBits-1-i), 1)
	}
	return s
}

func (s *script) main(symbols ...int) *script {
	for _, symbol := range symbols {
		s.code(s.mains, symbol)
	}
	return s
}

func (s *script) distance(symbol int) *script { return s.code(s.distances, symbol) }

func (s *script) stream(decoded []byte) []byte {
	b := make([]byte, (len(s.bits)+7)/8)
	for i, bit := range s.bits {
		b[i/8] |= bit << (i % 8)
	}
	return binary.BigEndian.AppendUint32(append([]byte{0x78, 1}, b...), adler32.Checksum(decoded))
}

func fixedBlock() *script {
	s := &script{mains: fixedLengths[:mainSymbols], distances: fixedLengths[mainSymbols:]}
	return s.put(1, 1).put(1, 2)
}

func dynamicHeader(mains, distances, lengthCodes int) *script {
	return new(script).put(1, 1).put(2, 2).put(mains-257, 5).put(distances-1, 5).put(lengthCodes-4, 4)
}

func dynamicBlock(mains, distances map[int]uint8) *script {
	s := dynamicHeader(usedMainSymbols, usedDistanceSymbols, len(lengthCodeOrder))
	s.mains, s.distances = spread(mains, usedMainSymbols), spread(distances, usedDistanceSymbols)
	s.put(0, 3*3) // no repeat codes
	for range 16 {
		s.put(4, 3)
	}
	for _, length := range slices.Concat(s.mains, s.distances) {
		s.code(slices.Repeat([]uint8{4}, 16), int(length))
	}
	return s
}

func spread(lengths map[int]uint8, n int) []uint8 {
	all := make([]uint8, n)
	for symbol, length := range lengths {
		all[symbol] = length
	}
	return all
}

// ladder gives sixteen symbols codes of 1, 2, ... 15 and 15 bits.
func ladder(symbols ...int) map[int]uint8 {
	lengths := map[int]uint8{}
	for i, symbol := range symbols {
		lengths[symbol] = uint8(min(i+1, maxCodeBits))
	}
	return lengths
}

// longCodes uses codes of every length equally, up to matches of 48 bits.
// The symbol with the shortest code decides which loop takes the block.
func longCodes(shortest int) (stream, decoded []byte) {
	mains := []int{shortest, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 284, endOfBlock}
	s := dynamicBlock(ladder(mains...), ladder(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 28, 29))
	random := rand.New(rand.NewPCG(5, 6))
	for len(decoded) < 2*historyBytes {
		if len(decoded) < historyBytes || random.IntN(4) > 0 {
			literal := 1 + random.IntN(13)
			s.main(literal)
			decoded = append(decoded, byte(literal))
			continue
		}
		longer, farther := random.IntN(32), random.IntN(1<<13)
		s.main(284).put(longer, 5).distance(29).put(farther, 13)
		decoded = append(decoded, decoded[len(decoded)-24577-farther:][:227+longer]...)
	}
	return s.main(endOfBlock).stream(decoded), decoded
}
