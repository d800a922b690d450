package main

import (
	"cmp"
	"fmt"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
)

// fir is a filter that all cores share. A job's samples and taps come to it by DMA over the network, wait
// for their turn, and go back as sums. The core runs on meanwhile.
type fir struct {
	firConfig
	machine *machine.Machine
	network *noc.Network
	ports   map[*machine.Core]*port
	// free is when the jobs that have come so far are done.
	free                 sim.Time
	jobs, cycles, copied uint64
	waited               sim.Time
}

// port is one core's registers.
type port struct {
	written [regWait / 8]uint64
	// awaited says that the core is parked until the job is done.
	busy, awaited bool
}

func (p *port) register(offset uint64) uint64 { return p.written[offset/8] }

func (c firConfig) newDevice(m *machine.Machine, network *noc.Network) machine.Device {
	return &fir{firConfig: c, machine: m, network: network, ports: map[*machine.Core]*port{}}
}

// Access implements machine.Device.
func (d *fir) Access(a *machine.Access) machine.Reply {
	if d.ports[a.Core] == nil {
		d.ports[a.Core] = &port{}
	}
	switch p, writes := d.ports[a.Core], a.Kind.Writes(); {
	case a.Offset%8 != 0 || writes == (a.Offset == regWait):
		a.Core.Fault(0, fmt.Sprintf("misused the filter's offset %#x", a.Offset))
	case !writes && p.busy:
		p.awaited = true
		return machine.Park() // which costs the host less than a core that polls
	case !writes:
	case p.busy:
		a.Core.Fault(0, "wrote to the filter during its last job")
	default:
		p.written[a.Offset/8] = a.Value
		if a.Offset == regCount {
			d.start(a.Core, p)
		}
	}
	return machine.Done(0)
}

func (d *fir) start(core *machine.Core, p *port) {
	count, tapCount := p.register(regCount), p.register(regTapCount)
	if count < 1 || count > maxCount || tapCount < 1 || tapCount > maxTaps {
		core.Fault(0, fmt.Sprintf("asked the filter for %d sums of %d taps, and not for 1 to %d of 1 to %d,", count, tapCount, maxCount, maxTaps))
		return
	}
	samples, samplesErr := core.Readable(p.register(regSamples), count+tapCount-1)
	taps, tapsErr := core.Readable(p.register(regTaps), tapCount)
	if err := cmp.Or(samplesErr, tapsErr); err != nil {
		core.Fault(0, fmt.Sprintf("gave the filter an input that %v,", err))
		return
	}
	sums := make([]byte, 4*count)
	for i := range count {
		var sum int32
		for j, tap := range taps {
			sum += int32(int8(tap)) * int32(int8(samples[i+uint64(j)]))
		}
		core.ByteOrder().PutUint32(sums[4*i:], uint32(sum))
	}
	p.busy = true
	core.Expose() // the sums will reach its RAM while it runs
	lanes := uint64(d.Lanes)
	d.carry(core.ID(), d.Home, len(samples)+len(taps), func(now sim.Time) {
		d.machine.Post(d.occupy(now, count*((tapCount+lanes-1)/lanes)), step(func(sim.Time) {
			d.carry(d.Home, core.ID(), len(sums), func(now sim.Time) { p.finish(core, sums, now) })
		}))
	})
}

// step is an event.
type step func(now sim.Time)

func (s step) Fire(now sim.Time) { s(now) }

func (d *fir) carry(from, to, bytes int, delivered step) {
	d.copied += uint64(bytes)
	d.network.Send(d.machine.Now(), noc.Message{From: from, To: to, Bytes: uint64(bytes), Delivered: delivered})
}

// occupy books the lanes for a job, and returns when it is done.
func (d *fir) occupy(now sim.Time, cycles uint64) sim.Time {
	begins := max(now, d.free)
	d.free = begins + sim.NewClock(d.Clock).Time(cycles)
	d.jobs, d.cycles, d.waited = d.jobs+1, d.cycles+cycles, d.waited+begins-now
	return d.free
}

func (p *port) finish(core *machine.Core, sums []byte, now sim.Time) {
	if core.Finished() {
		return
	}
	output, err := core.DMATarget(p.register(regOutput), uint64(len(sums)))
	if err != nil {
		core.Fault(0, fmt.Sprintf("gave the filter an output that %v,", err))
		return
	}
	copy(output, sums)
	p.busy = false
	core.Conceal()
	if p.awaited {
		p.awaited = false
		core.Wake(now, 0)
	}
}

// Summary implements devices.Summarizer.
func (d *fir) Summary() devices.Summary {
	return devices.Summary{Counters: map[string]uint64{"jobs": d.jobs, "cycles": d.cycles, "bytes": d.copied, "wait_ps": uint64(d.waited)}}
}
