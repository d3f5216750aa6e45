package tiff

import "github.com/imgconv/imgconv/internal/sample"

type tag uint16

const (
	tagNewSubfileType      tag = 254
	tagSubfileType         tag = 255
	tagWidth               tag = 256
	tagHeight              tag = 257
	tagBitsPerSample       tag = 258
	tagCompression         tag = 259
	tagPhotometric         tag = 262
	tagFillOrder           tag = 266
	tagDescription         tag = 270
	tagMake                tag = 271
	tagStripOffsets        tag = 273
	tagOrientation         tag = 274
	tagSamplesPerPixel     tag = 277
	tagRowsPerStrip        tag = 278
	tagStripByteCounts     tag = 279
	tagXResolution         tag = 282
	tagYResolution         tag = 283
	tagPlanar              tag = 284
	tagFax3Options         tag = 292
	tagResolutionUnit      tag = 296
	tagTransferFunction    tag = 301
	tagSoftware            tag = 305
	tagDate                tag = 306
	tagArtist              tag = 315
	tagPredictor           tag = 317
	tagPrimaries           tag = 319
	tagColourMap           tag = 320
	tagTileWidth           tag = 322
	tagTileHeight          tag = 323
	tagTileOffsets         tag = 324
	tagTileByteCounts      tag = 325
	tagSubdirectories      tag = 330
	tagInkSet              tag = 332
	tagExtraSamples        tag = 338
	tagSampleFormat        tag = 339
	tagJPEGTables          tag = 347
	tagLumaCoefficients    tag = 529
	tagSubsampling         tag = 530
	tagReferenceBlackWhite tag = 532
	tagImageDepth          tag = 32997
	tagCFAPattern          tag = 33422
	tagCopyright           tag = 33432
	tagGelScale            tag = 33445
	tagPixelScale          tag = 33550
	tagMetaMorphPlanes     tag = 33629 // UIC2, which has an item for each
	tagTiepoints           tag = 33922
	tagTransformation      tag = 34264
	tagICC                 tag = 34675
	tagGeoKeys             tag = 34735
	tagGeoDoubles          tag = 34736
	tagGeoASCII            tag = 34737
	tagGDALMetadata        tag = 42112
	tagNodata              tag = 42113
	tagDNGVersion          tag = 50706
	tagRPC                 tag = 50844
)

// fieldType is the type of a tag's values.
type fieldType uint16

const (
	typeByte      fieldType = 1
	typeASCII     fieldType = 2
	typeShort     fieldType = 3
	typeLong      fieldType = 4
	typeRational  fieldType = 5
	typeSByte     fieldType = 6
	typeUndefined fieldType = 7
	typeSShort    fieldType = 8
	typeSLong     fieldType = 9
	typeDouble    fieldType = 12
	typeIFD       fieldType = 13
	typeLong8     fieldType = 16
	typeSLong8    fieldType = 17
	typeIFD8      fieldType = 18
)

// size is the number of bytes in a value, or 0 for a type that no tag we read has.
func (t fieldType) size() int {
	switch t {
	case typeByte, typeASCII, typeSByte, typeUndefined:
		return 1
	case typeShort, typeSShort:
		return 2
	case typeLong, typeSLong, typeIFD:
		return 4
	case typeDouble, typeRational, typeLong8, typeSLong8, typeIFD8:
		return 8
	}
	return 0
}

// The values of tags.
const (
	subfileReduced, subfileMask = 1, 4 // bits of tagNewSubfileType
	oldSubfileReduced           = 2

	compressionNone, compressionFaxRuns, compressionFax3, compressionFax4 = 1, 2, 3, 4
	compressionLZW, compressionDeflate, compressionZstd                   = 5, 8, 50000

	fillOrderReversed = 2

	photometricInverted  = 0
	photometricGrey      = 1
	photometricRGB       = 2
	photometricPalette   = 3
	photometricMask      = 4
	photometricInks      = 5
	photometricYCbCr     = 6
	photometricLab       = 8
	photometricICCLab    = 9
	photometricCFA       = 32803
	photometricLinearRaw = 34892

	planarChunky, planarSeparate = 1, 2

	unitNone, unitInch, unitCentimetre = 1, 2, 3

	predictorNone, predictorHorizontal, predictorFloat = 1, 2, 3

	extraPremultiplied, extraStraight = 1, 2
	extraCorelStraight                = 999

	formatUnsigned, formatSigned, formatFloat, formatVoid = 1, 2, 3, 4
)

func sampleFormat(t sample.Type) int64 {
	switch {
	case t.Float():
		return formatFloat
	case t.Signed():
		return formatSigned
	}
	return formatUnsigned
}

// A variant is classic TIFF or BigTIFF, told by the sizes of its numbers.
type variant struct {
	version    uint16
	countSize  int // of a directory's count of entries
	offsetSize int // of an offset, and of an entry's count and value
	offsetType fieldType
}

var (
	classic = variant{42, 2, 4, typeLong}
	bigTIFF = variant{43, 8, 8, typeLong8}
)

func (v variant) entrySize() int { return 4 + 2*v.offsetSize }

func (v variant) directorySize(entries int) int {
	return v.countSize + entries*v.entrySize() + v.offsetSize
}
