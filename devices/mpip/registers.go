package mpip

//go:generate go run ../../tools/cheader mpip guest/include/mpip_map.h registers.go descriptor.go

// Every core sees its own channel's registers at Base.
const (
	Base       = 0xF0000000
	WindowSize = 0x100
)

// Register is the offset of a register from Base.
type Register uint64

// The paper's registers, which do one operation at a time.
const (
	RegDest       Register = 0x00 // write: the core to send to
	RegSrcAddr    Register = 0x08 // write: the address of the message to send
	RegTam        Register = 0x10 // write: its size in bytes
	RegWrRq       Register = 0x18 // write: any value starts the send
	RegWriteAck   Register = 0x20 // read: Ack once the send is done
	RegReadDest   Register = 0x28 // write: the core to read from
	RegUnread     Register = 0x30 // read: how many messages from that core wait
	RegRdReq      Register = 0x38 // write: starts the read; the value is the address to copy to
	RegReadAck    Register = 0x40 // read: Ack once the read is done
	RegBusyFlag   Register = 0x48 // read: ChBusy during a send or a read
	RegBarrier    Register = 0x50 // read: arrives at the barrier, and tells whether all cores have
	RegClrBarrier Register = 0x58 // write: leaves a barrier that has been reached
)

// Further registers.
const (
	RegReadSize Register = 0x60 // read: the size of the next message from the core to read from
	RegCore     Register = 0x68 // read: this core's id
	RegCores    Register = 0x70 // read: the number of cores
	RegPost     Register = 0x80 // write: starts the chain of descriptors at this address
	RegRun      Register = 0x88 // write: the same, and the core sleeps until all are complete
)

// What the paper's registers read as.
const (
	NotAck            = 0
	Ack               = 1
	ChFree            = 0
	ChBusy            = 1
	BarrierNotReached = 0
	BarrierReached    = 1
)
