package kernels

// Decode has the kernels that turn a chunk's payload into its block.
var Decode = &Module{"decode", func() string { return "" }, nil}
