package dpx

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// The EXR attributes that a DPX has fields for. Each holds two 32-bit numbers.
const (
	timeCodeName, timeCodeType = "timeCode", "timecode"
	rateName, rateType         = "framesPerSecond", "rational"
)

// At 50 frames a second, SMPTE ST 12-1 has the flag of a pair's second frame, and two
// binary group flags, in other bits than at 60. An EXR always has them as at 60.
const palPairRate = 50

var exrFlagBits, palFlagBits = [3]int{15, 23, 31}, [3]int{31, 15, 23}

func moveFlags(code int64, from, to [3]int) int64 {
	moved := code
	for i := range from {
		flag := code >> from[i] & 1
		moved = moved&^(1<<to[i]) | flag<<to[i]
	}
	return moved
}

func (f *file) metadata() (m picture.Metadata) {
	if x, y := f.longOrZero(aspectAt), f.longOrZero(aspectAt+4); x != 0 && y != 0 && x != y {
		m.PixelAspect = float64(x) / float64(y)
	}
	if len(f.data) < headerSize || f.start(0) < headerSize { // Samples lie where the film header would.
		return m
	}
	add := func(name, kind string, first, second int64) {
		m.Attributes = append(m.Attributes, picture.Attribute{Name: name, Type: kind, Value: sample.Bytes([]uint32{uint32(first), uint32(second)})})
	}
	rate := cmp.Or(f.rate(filmRateAt), f.rate(videoRateAt))
	// Some writers leave the fields zero, so midnight counts only beside a rate.
	if code := f.long(timeCodeAt); code != undefined && (code != 0 || rate != 0) {
		if rate == palPairRate {
			code = moveFlags(code, palFlagBits, exrFlagBits)
		}
		add(timeCodeName, timeCodeType, code, f.longOrZero(userBitsAt))
	}
	if rate != 0 {
		frames, seconds := rateFraction(rate)
		add(rateName, rateType, frames, seconds)
	}
	return m
}

// rate returns 0 for a field that holds no frame rate.
func (f fields) rate(at int) float64 {
	if rate := float64(math.Float32frombits(uint32(f.long(at)))); rate >= 0.001 && rate <= 1e6 {
		return rate
	}
	return 0
}

// rateFraction knows NTSC's rates, such as 24000/1001, even when rounded to 23.98.
func rateFraction(rate float64) (frames, seconds int64) {
	if whole := math.Ceil(rate); whole >= 12 && math.Abs(rate-whole/1.001) < 0.005 {
		return int64(whole) * 1000, 1001
	}
	return fraction(rate)
}

// fraction returns the simplest fraction that is x to the precision of a float32.
func fraction(x float64) (numerator, denominator int64) {
	const maxDenominator = 1000
	for denominator = 1; ; denominator++ {
		scaled := float64(x * float64(denominator))
		if whole := math.Round(scaled); math.Abs(scaled-whole) <= scaled*0x1p-23 || denominator == maxDenominator {
			return int64(whole), denominator
		}
	}
}

func (f fields) setMetadata(m *picture.Metadata) {
	x, y := fraction(cmp.Or(m.PixelAspect, 1))
	f.setLong(aspectAt, x)
	f.setLong(aspectAt+4, y)
	for _, a := range m.Attributes {
		if len(a.Value) != 8 {
			continue
		}
		first, second := binary.LittleEndian.Uint32(a.Value), binary.LittleEndian.Uint32(a.Value[4:])
		switch {
		case a.Name == timeCodeName && a.Type == timeCodeType:
			f.setLong(timeCodeAt, int64(first))
			f.setLong(userBitsAt, int64(second))
		case a.Name == rateName && a.Type == rateType && int32(first) > 0 && second != 0:
			rate := int64(math.Float32bits(float32(float64(first) / float64(second))))
			f.setLong(filmRateAt, rate)
			f.setLong(videoRateAt, rate)
		}
	}
	if f.rate(videoRateAt) == palPairRate { // an undefined code has every bit set, and stays so
		f.setLong(timeCodeAt, moveFlags(f.long(timeCodeAt), exrFlagBits, palFlagBits))
	}
}
