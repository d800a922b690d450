package platform_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"log"
	"os"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

// checksummer is an accelerator at the tile of rank 0. A core writes the address of a
// record to its one register and runs on. The device fetches the record over the network,
// and writes the CRC of its text back into it.
type checksummer struct {
	network *noc.Network
}

const textSize, recordSize = 16, 24

func (d checksummer) Access(a *machine.Access) machine.Reply {
	if !a.Kind.Writes() {
		return a.Core.Poll(0)
	}
	a.Core.Expose() // the device will touch its RAM while it runs
	job := &checksumJob{checksummer: d, core: a.Core, address: a.Value}
	d.network.Send(a.Time, noc.Message{From: a.Core.ID(), To: 0, Bytes: textSize, Delivered: job})
	return machine.Done(0)
}

// checksumJob fires when its text has come to the device, and when the answer is back.
type checksumJob struct {
	checksummer
	core     *machine.Core
	address  uint64
	answered bool
}

func (j *checksumJob) Fire(now machine.Time) {
	if !j.answered {
		j.answered = true
		j.network.Send(now, noc.Message{From: 0, To: j.core.ID(), Bytes: recordSize - textSize, Delivered: j})
		return
	}
	record, err := j.core.Writable(j.address, recordSize)
	if err != nil {
		j.core.Fault(0, fmt.Sprintf("gave the checksummer a record that %v,", err))
		return
	}
	j.core.ByteOrder().PutUint32(record[textSize:], crc32.ChecksumIEEE(record[:textSize]))
	j.core.ByteOrder().PutUint32(record[textSize+4:], 1)
	j.core.Conceal()
}

const checksumProgram = `#include <coremesh.h>
#include <stdio.h>

static struct { char text[16]; volatile uint32_t crc, done; } record;

int main(void) {
    snprintf(record.text, sizeof record.text, "core %d", coremesh_core_id());
    *(volatile uintptr_t *)0xE0000000 = (uintptr_t)&record;
    while (!record.done)
        continue;
    printf("%s: %08lx\n", record.text, (unsigned long)record.crc);
    return 0;
}`

// A memory-mapped device of your own, which reads and writes the cores' RAM.
func Example_device() {
	toolchain, err := cc.New("rv32")
	if err != nil {
		log.Fatal(err)
	}
	program, err := toolchain.BuildSource("checksum.c", []byte(checksumProgram))
	if err != nil {
		log.Fatal(err)
	}

	chip := platform.NewChip(2)
	chip.NoC.Topology = "ring"
	job := platform.Job{Program: program}
	job.IO.Stdout = os.Stdout
	job.Attach = func(m *machine.Machine, network *noc.Network) error {
		return m.Map("the checksummer", 0xE000_0000, 4, checksummer{network})
	}
	result, err := platform.Run(context.Background(), chip, job)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outcome, "after", result.Network.Latency.Messages, "packets")
	// Output:
	// core 0: c2027a1f
	// core 1: 038ca5df
	// ok after 4 packets
}
