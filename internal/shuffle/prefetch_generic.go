//go:build !amd64

package shuffle

func prefetch(*byte, int) {}
