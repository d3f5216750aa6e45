//go:build !amd64 && !arm64

package shuffle

func swapVectors([]byte, int) int { return 0 }

func regroupVectors(direction, [][]byte, []byte, int) int { return 0 }
