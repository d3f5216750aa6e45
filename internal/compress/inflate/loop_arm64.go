package inflate

func init() {
	fastLoop = func(c *codes, dst, src []byte, out, pos int) (int, int) {
		return decodeNEON(&c.main[0], &c.distances[0], dst, src, out, pos)
	}
}
