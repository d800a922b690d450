package semihost

import (
	"fmt"
)

// ServeToHost serves the command that firmware has left in the 64-bit variable at
// toHost, as Spike's host-target interface does, and acknowledges it in the one at
// fromHost. It ends in Return or Exit.
func (f *Firmware) ServeToHost(toHost, fromHost uint64) (result Result) {
	const (
		wide                       = 8
		payloadBits                = 48
		sysRead, sysWrite, sysExit = 63, 64, 93
		systemCall                 = 0x0000 // a device's number above a command's
		putChar                    = 0x0101
	)
	word := f.loadNumber(toHost, wide)
	if word == 0 {
		return result
	}
	f.storeWide(toHost, 0)
	command, payload := word>>payloadBits, word&(1<<payloadBits-1)
	switch {
	case command == putChar:
		f.Print([]byte{byte(payload)})
	case command == systemCall && payload&1 != 0:
		return Result{Action: Exit, Value: int64(int32(payload) >> 1)}
	case command == systemCall:
		arg := func(i uint64) uint64 { return f.loadNumber(payload+i*wide, wide) & f.arch.Word().Mask() }
		answer := int64(errNoSystemCall)
		switch arg(0) {
		case sysExit:
			return Result{Action: Exit, Value: int64(int32(arg(1)))}
		case sysWrite:
			answer = f.write(arg(1), arg(2), arg(3), f.unflushable())
		case sysRead:
			answer = f.read(arg(1), arg(2), arg(3), buffered)
		default:
			result.Omitted = unimplemented(fmt.Sprintf("made system call %d through tohost", arg(0)))
		}
		f.storeWide(payload, uint64(answer))
		if fromHost != 0 {
			f.storeWide(fromHost, 1)
		}
	default:
		result.Omitted = unimplemented(fmt.Sprintf("gave tohost the command %#04x", command))
	}
	return result
}
