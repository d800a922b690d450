package platform

import (
	"errors"

	"github.com/coremesh/coremesh/devices/mpip"
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/mpi"
)

// devices are those of a chip that have a part in its result.
type devices struct {
	mpip *mpip.Device
}

func attachDevices(m *machine.Machine, chip Chip, job Job) (d devices, err error) {
	network, err := noc.New(chip.NoC, m.Cores(), job.Seed, m)
	if err != nil {
		return d, err
	}
	monitor, err := mpi.NewMonitor(m, chip.Collectives)
	if err != nil {
		return d, err
	}
	if d.mpip, err = mpip.Attach(m, network, monitor, chip.MPIP); err == nil && job.Attach != nil {
		err = job.Attach(m)
	}
	return d, err
}

func (d devices) report(r *Result) { r.Messages, r.Bytes = d.mpip.Traffic() }

func (c Chip) validateDevices() error {
	if size := c.MPIP.InboxBytes; size > mpip.MaxInboxBytes {
		return badKey("mpip.inbox_bytes", "an inbox cannot hold %v: use at most %v", size, mpip.MaxInboxBytes)
	}
	if slots := c.MPIP.InboxSlots; slots < 0 || slots > mpip.MaxInboxSlots {
		return badKey("mpip.inbox_slots", "an inbox cannot hold %d messages: use 0 to %d", slots, mpip.MaxInboxSlots)
	}
	if key, err := c.Collectives.Validate(); err != nil {
		return badKey("collectives."+key, "%v", err)
	}
	err := c.NoC.Validate(c.CoreCount())
	if bad, ok := errors.AsType[*noc.ConfigError](err); ok {
		return badKey("noc."+bad.Key, "the network's %s %s", bad.Key, bad.Problem)
	}
	return err
}
