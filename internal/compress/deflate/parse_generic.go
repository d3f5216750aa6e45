//go:build !amd64

package deflate

func markStarts(starts, equal []uint64, need int) { markStartsPortable(starts, equal, need) }

func (s *skimmer) findCandidates(data []byte, from, n int) { s.findCandidatesPortable(data, from, n) }
func (s *skimmer) findCheapest(data []byte, from, n int)   { s.findCheapestPortable(data, from, n) }

func recurs(data []byte, n int) bool { return recursPortable(data, n) }
