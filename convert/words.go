package convert

// The words that [Options] take, so that the compiler checks their spelling. Any other
// that the flag of the same name takes is a plain string too.
const (
	// For Type.
	TypeU8, TypeI8, TypeU16, TypeI16, TypeU32, TypeI32 = "u8", "i8", "u16", "i16", "u32", "i32"
	TypeF16, TypeF32, TypeF64, TypeUnit16              = "f16", "f32", "f64", "unit16"

	// For Format.
	FormatEXR, FormatTIFF, FormatPNG, FormatDPX, FormatKTX2 = "exr", "tiff", "png", "dpx", "ktx2"
	FormatUnit16, FormatNPY, FormatRaw                      = "unit16", "npy", "raw"

	// For Compression.
	CompressionNone, CompressionZIP, CompressionZIPS, CompressionRLE, CompressionPIZ = "none", "zip", "zips", "rle", "piz"
	CompressionDWAA, CompressionDWAB, CompressionLZW, CompressionZstd                = "dwaa", "dwab", "lzw", "zstd"

	// For Filter.
	FilterNearest, FilterBox, FilterTriangle, FilterLanczos3 = "nearest", "box", "triangle", "lanczos3"

	// For Values, and for Alpha.
	ValuesKeep, ValuesUnit                             = "keep", "unit"
	AlphaMultiply, AlphaKeep, AlphaStraight, AlphaNone = "multiply", "keep", "straight", "none"

	// For Range and InputRange, and for Pages.
	RangeAuto, PagesAll = "auto", "all"
)
