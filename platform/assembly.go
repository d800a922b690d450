package platform

import (
	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/devices/dram"
	"github.com/coremesh/coremesh/devices/mpip"
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/devices/shared"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/record"
	"github.com/coremesh/coremesh/mpi"
)

// assembly is what a run has attached to its machine.
type assembly struct {
	network *noc.Network
	devices []attached
	dram    *dram.Memory // or nil
}

// attached is a device, with the key of its table.
type attached struct {
	key    string
	device machine.Device
}

func assemble(m *machine.Machine, p *preparation) (*assembly, error) {
	chip, job := p.chip, p.job
	network, err := noc.New(chip.NoC, m.Cores(), job.Seed, m.Queue())
	if err != nil {
		return nil, err
	}
	if tracer := record.Of(m); tracer != nil {
		network.RecordTo(tracer.Recorder)
	}
	a := &assembly{network: network}
	if len(chip.DRAM) > 0 {
		a.dram = dram.Attach(m, network, chip.DRAM)
	}
	err = a.attachDevices(m, p.windows)
	if err == nil {
		err = shared.Open(m, p.sharedCode)
	}
	if err == nil {
		err = attachMPI(m, network, chip)
	}
	if err == nil && job.Attach != nil {
		err = job.Attach(m, network)
	}
	return a, err
}

func (a *assembly) attachDevices(m *machine.Machine, windows []window) error {
	for _, w := range windows {
		device := w.New(m, a.network)
		err := m.Map(w.Name, uint64(w.Address), uint64(w.Size), device)
		if err != nil {
			return badKey(w.key+".address", "%v", err)
		}
		a.devices = append(a.devices, attached{w.key, device})
	}
	for _, d := range a.devices {
		if connector, ok := d.device.(devices.Connector); ok {
			connector.Connect()
		}
	}
	return nil
}

// attachMPI puts the host's half of the MPI library behind MPIP.
func attachMPI(m *machine.Machine, network *noc.Network, chip Chip) error {
	monitor, err := mpi.NewMonitor(m, network, chip.Collectives)
	if err != nil {
		return err
	}
	monitor.NumberApplications(chip.applications())
	mpip.SetMonitor(m, monitor)
	return nil
}

func (a *assembly) report(r *Result) {
	for _, d := range a.devices {
		if summarizer, ok := d.device.(devices.Summarizer); ok {
			share := summarizer.Summary()
			r.Messages, r.Bytes = r.Messages+share.Messages, r.Bytes+share.Bytes
			r.Warnings = append(r.Warnings, share.Warnings...)
			for name, count := range share.Counters {
				if r.Counters == nil {
					r.Counters = map[string]uint64{}
				}
				r.Counters[d.key+"."+name] += count
			}
		}
	}
	if a.dram != nil {
		r.DRAM = a.dram.Finish(r.Time)
	}
	r.Network = a.network.Stats()
	a.network.EndTrace(r.Time)
}
