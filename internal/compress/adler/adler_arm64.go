package adler

func init() { vectorSums = sumsNEON }
