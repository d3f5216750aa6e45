package plan

import (
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// memory is the format of a picture that is measured rather than written.
var memory = &picture.Format{Name: "memory", Types: []sample.Type{sample.F32, sample.F64}}

// Stored plans a look at the numbers that a range would apply to: exact floats,
// with NaN for nodata.
func Stored(source Source, settings Settings) (*Plan, error) {
	return Make(source, memory, Settings{Values: Keep, Nodata: settings.Nodata, Channels: settings.Channels})
}
