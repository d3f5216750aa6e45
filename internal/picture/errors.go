package picture

import (
	"errors"
	"fmt"
)

// The reasons to refuse an input. A format wraps one of them with the cause:
//
//	fmt.Errorf("%w: strip %d ends after the file does", picture.ErrDamaged, i)
var (
	ErrDamaged     = errors.New("damaged")
	ErrUnsupported = errors.New("not supported")
	ErrLimit       = errors.New("over a limit")
)

// ErrCameraRaw refuses a sensor's data, which only a raw developer makes a picture of.
var ErrCameraRaw = fmt.Errorf("%w: a camera raw file; develop it first, as in: dcraw_emu -4 -Z - x.nef | imgconv to-half - x.exr", ErrUnsupported)

// ErrUsage matches the errors that other options, not another file, would mend.
var ErrUsage = errors.New("wrong usage")

// Usage marks err as an [ErrUsage], leaving its text as it is.
func Usage(err error) error { return usageError{err} }

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }
func (e usageError) Unwrap() error      { return e.error }
