package cpu

import "github.com/imgconv/imgconv/internal/kernel"

// Demosaicer implements [kernel.Backend].
func (b *backend) Demosaicer() (kernel.Demosaicer, error) { return kernel.PlainDemosaic, nil }
