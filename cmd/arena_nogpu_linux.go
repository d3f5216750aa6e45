//go:build nogpu

package cmd

// shareOneArena has nothing to do in a static build, which has no glibc.
func shareOneArena() {}
