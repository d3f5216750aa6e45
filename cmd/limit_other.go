//go:build !linux

package cmd

import "math"

func fitAddressSpace() (threads int) { return math.MaxInt }
