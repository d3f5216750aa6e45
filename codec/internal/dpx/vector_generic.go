//go:build !amd64

package dpx

func splitVectors(_, _, _ []uint16, _ []uint32, _ int) int { return 0 }

func joinVectors(_, _, _ []uint16, _ []uint32) int { return 0 }
