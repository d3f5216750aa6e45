package dwa

import "github.com/imgconv/imgconv/internal/cpu"

func init() {
	if cpu.HasF16C() {
		invertCurved = invertVectors
	}
}
