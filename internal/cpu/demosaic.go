package cpu

import (
	"cmp"

	"github.com/imgconv/imgconv/internal/kernel"
)

// Demosaicer implements [kernel.Backend].
func (b *backend) Demosaicer() (kernel.Demosaicer, error) {
	return cmp.Or(b.demosaic, kernel.PlainDemosaic), nil
}
