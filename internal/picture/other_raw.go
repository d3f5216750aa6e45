package picture

import "errors"

// ErrOtherRaw is wrapped by the refusal of a camera's raw file that no codec reads, but LibRaw may.
var ErrOtherRaw = errors.New("a camera raw file that imgconv does not develop itself")
