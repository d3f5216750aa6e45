package kernels

// Encode has the kernels that compress a block with deflate.
var Encode = &Module{"encode", func() string { return "" }, nil}
