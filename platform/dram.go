package platform

import (
	"fmt"

	"github.com/coremesh/coremesh/devices/dram"
)

// validateDRAM takes a chip whose groups and devices are each valid.
func (c Chip) validateDRAM() *KeyError {
	if len(c.DRAM) == 0 {
		return nil
	}
	for i, group := range c.Cores {
		if model, _ := group.timingModel(); !model.DCache.Exists() {
			key := fmt.Sprintf("cores.%d.dcache.size", i)
			return badKey("dram.0", "DRAM lies behind a data cache, and the model %s has none: use --core rocket, or set %s", group.ModelName(), key)
		}
	}
	err := dram.CheckTogether(c.DRAM)
	if err != nil {
		return err.In("dram")
	}
	return nil
}
