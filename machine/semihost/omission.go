package semihost

import (
	"fmt"

	"github.com/coremesh/coremesh/translate"
)

// omission tells of a standard call that is not implemented, or whose data is lost. Few callers
// check, and a read that fails looks like the end of the file.
func (f *Firmware) omission(call StandardCall, args [4]uint64) translate.Omission {
	switch call.Operation {
	case opSystem:
		return unimplemented("made the semihosting call SYS_SYSTEM")
	case opTemporaryName:
		return unimplemented("made the semihosting call SYS_TMPNAM")
	case opTickRate:
		return f.tickOverflow(call)
	case opWriteChar, opWriteString:
		return unreachable(f.memory.Readable, call.Parameter, 1)
	case opWrite, opRead:
		if block := unreachable(f.memory.Readable, call.Parameter, 3*uint64(f.arch.WordSize())); block.Request != "" {
			return block
		}
		if call.Operation == opRead {
			return unreachable(f.memory.Writable, args[1], args[2])
		}
		return unreachable(f.memory.Readable, args[1], args[2])
	case opOpen, opClose, opReadChar, opIsError, opIsTerminal, opSeek, opLength, opRemove, opRename,
		opClock, opTime, opErrno, opCommandLine, opHeapInfo, opElapsed:
		return translate.Omission{}
	}
	return unimplemented(fmt.Sprintf("made the semihosting call %#x", call.Operation))
}

func unimplemented(request string) translate.Omission {
	return translate.Omission{Request: request, Effect: "it is not implemented, and fails"}
}

func unreachable(reach func(address, size uint64) ([]byte, error), address, size uint64) translate.Omission {
	if _, err := reach(address, size); err != nil {
		return translate.Omission{Request: fmt.Sprintf("gave semihosting the address %#x, which %v,", address, err), Effect: "nothing is transferred"}
	}
	return translate.Omission{}
}
