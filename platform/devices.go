package platform

import "github.com/coremesh/coremesh/machine"

// devices are those of a chip that have a part in its result.
type devices struct{}

func attachDevices(m *machine.Machine, chip Chip, job Job) (d devices, err error) {
	if job.Attach != nil {
		err = job.Attach(m)
	}
	return d, err
}

func (d devices) report(r *Result) {}
