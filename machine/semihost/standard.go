package semihost

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/coremesh/coremesh/machine/semihost/console"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

// The operations of standard semihosting, which Arm defines and RISC-V adopts.
const (
	opOpen          = 0x01
	opClose         = 0x02
	opWriteChar     = 0x03
	opWriteString   = 0x04
	opWrite         = 0x05
	opRead          = 0x06
	opReadChar      = 0x07
	opIsError       = 0x08
	opIsTerminal    = 0x09
	opSeek          = 0x0a
	opLength        = 0x0c
	opTemporaryName = 0x0d
	opRemove        = 0x0e
	opRename        = 0x0f
	opClock         = 0x10
	opTime          = 0x11
	opSystem        = 0x12
	opErrno         = 0x13
	opCommandLine   = 0x15
	opHeapInfo      = 0x16
	opExit          = 0x18
	opExitExtended  = 0x20
	opElapsed       = 0x30
	opTickRate      = 0x31

	applicationExit = 0x20026
)

// Firmware serves a process that has no operating system, through standard semihosting and tohost.
type Firmware struct {
	*Process
	lastError int64
	// inTimeOfDay says that the last call has come from a gettimeofday that has no symbol.
	inTimeOfDay bool
	// lastReader is the last code without a symbol that has read the ticks.
	lastReader        uint64
	readerIsTimeOfDay bool
}

// StandardCall is a call of standard semihosting, which firmware makes.
type StandardCall struct {
	Operation, Parameter uint64
	Now                  time.Duration // virtual time
	CommandLine          string
	// Callers names the innermost functions on the guest's stack, as far as it can.
	Callers func(depth int) []string
}

// ServeStandard serves such a call. It ends in Return or Exit.
func (f *Firmware) ServeStandard(call StandardCall) Result {
	var args [4]uint64
	for i := range args {
		args[i] = f.loadWord(call.Parameter, i)
	}
	if call.Operation != opExit && call.Operation != opExitExtended {
		f.inTimeOfDay = call.Operation == opTickRate && f.inTimeOfDay || call.Operation == opElapsed && f.comesFromTimeOfDay(call)
		return Result{Value: f.serveStandard(call, args), Omitted: f.omission(call, args)}
	}
	reason, code := args[0], int64(int32(args[1]))
	if call.Operation == opExit && f.arch.WordSize() == 4 {
		reason, code = call.Parameter, 0
	}
	if reason != applicationExit && code == 0 {
		code = 1
	}
	return Result{Action: Exit, Value: code}
}

func (f *Firmware) serveStandard(call StandardCall, args [4]uint64) int64 {
	switch call.Operation {
	case opOpen:
		return f.orFailure(f.openStandard(args[0], args[1]))
	case opClose:
		return f.orFailure(f.close(args[0]))
	case opWriteChar:
		return f.write(1, call.Parameter, 1, f.unflushable())
	case opWriteString:
		text, _ := f.memory.Text(call.Parameter, console.MaxLine)
		f.Print(text)
		return 0
	case opWrite: // these two return what is left over
		return int64(args[2]) - max(f.orFailure(f.write(args[0], args[1], args[2], f.unflushable())), 0)
	case opRead:
		return int64(args[2]) - max(f.orFailure(f.read(args[0], args[1], args[2], buffered)), 0)
	case opReadChar:
		char := make([]byte, 1)
		size, _ := f.terminal.Read(char, false)
		if size == 1 {
			return int64(char[0])
		}
	case opIsError:
		return int64(args[0] >> (f.arch.Word().Bits() - 1))
	case opIsTerminal:
		if d := f.descriptor(args[0]); d != nil && d.isStream() {
			return 1
		}
		return 0
	case opSeek:
		return min(f.orFailure(f.seek(args[0], int64(args[1]), io.SeekStart)), 0)
	case opLength:
		return f.orFailure(f.length(args[0]))
	case opRemove:
		return f.orFailure(f.remove(inWorkingFolder(args[0]), 0))
	case opRename:
		return f.orFailure(f.rename(inWorkingFolder(args[0]), inWorkingFolder(args[2]), 0))
	case opClock:
		return call.Now.Milliseconds() / 10
	case opTime:
		return int64((epoch + call.Now) / time.Second)
	case opErrno:
		return f.lastError
	case opCommandLine:
		if uint64(len(call.CommandLine)) < args[1] {
			return f.orFailure(f.storeCommandLine(call, args[0]))
		}
	case opHeapInfo: // zeros leave the heap and the stack to the linker script
		return f.orFailure(f.store(args[0], make([]byte, 4*f.arch.WordSize())))
	case opElapsed:
		return f.orFailure(f.storeTicks(call))
	case opTickRate:
		return int64(f.tickRate(call))
	}
	return -1
}

func (f *Firmware) storeCommandLine(call StandardCall, address uint64) int64 {
	failure := f.store(address, []byte(call.CommandLine+"\x00"))
	if failure != 0 {
		return failure
	}
	return f.storeWord(call.Parameter, 1, uint64(len(call.CommandLine)))
}

// orFailure turns an error into -1, and keeps it for opErrno.
func (f *Firmware) orFailure(result int64) int64 {
	if result < 0 {
		f.lastError = -result
		return -1
	}
	return result
}

// openStandard takes a mode that counts through r, rb, r+, r+b, and the same for w and a.
func (f *Firmware) openStandard(name, mode uint64) int64 {
	const update = 2
	kinds := [...]filetree.OpenRequest{{Access: filetree.MayRead}, {Access: filetree.MayWrite, Create: true, Truncate: true}, {Access: filetree.MayWrite, Create: true, Append: true}}
	kind := mode / 4
	if kind >= uint64(len(kinds)) {
		return errInvalid
	}
	switch text, _ := f.memory.Text(name, maxPath); string(text) {
	case ":tt":
		return f.install(streams(&f.terminal)[kind])
	case ":semihosting-features":
		// The extended exit, and a standard error apart from standard output.
		return f.install(&description{file: constant{strings.NewReader("SHFB\x03")}, access: filetree.MayRead})
	}
	request := kinds[kind]
	request.Permissions = 0o666 &^ f.umask
	if mode&update != 0 {
		request.Access = filetree.MayRead | filetree.MayWrite
	}
	return f.openPath(inWorkingFolder(name), request)
}

// length fails for a size that the guest would take for an error, or for a smaller one.
func (f *Firmware) length(number uint64) int64 {
	d := f.descriptor(number)
	if d == nil {
		return errBadFile
	} else if d.isStream() {
		return errIllegalSeek
	}
	status, err := d.file.Status()
	if uint64(status.Size) > f.arch.Word().Mask()>>1 {
		return errFileTooLarge
	}
	return cmp.Or(guestError(err), status.Size)
}
