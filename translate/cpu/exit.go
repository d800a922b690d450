package cpu

// Reason says why guest code stopped running.
type Reason uint8

const (
	// Running is no exit. Only the engines see it.
	Running Reason = iota

	// Deadline: a taken transfer that is indirect, or goes to an address at or
	// below its own, has retired with Cycles at or past the deadline. So has, in
	// code that may change, any instruction that leaves its page. It is always the
	// first of these, on any engine.
	Deadline
	// Stepped: the one instruction asked for has retired.
	Stepped

	// SystemCall: the instruction has retired and PC is past it. Exit.Address is
	// its own address.
	SystemCall
	// Marker: a no-op that the guest uses to annotate its run has retired, with
	// Exit.Code and Exit.Value. Exit.Address is its own address.
	Marker
	// Sleep: an instruction that waits for an interrupt has retired.
	// Exit.Address is its own address.
	Sleep
	// Unmask: an instruction that may have let in an interrupt has retired.
	Unmask
	// Ignored: an instruction that asks for something that the core lacks has retired
	// without effect. Exit.Code says what, and Exit.Address is its own address.
	Ignored
	// Return: an instruction that leaves a handler is counted, and the rest is for
	// translate.Interrupts.Return to do.
	Return

	// Hook: the core has come to a place that the user has named, at PC.
	Hook
	// Inspect: the instruction at PC begins or ends a call that an inspector wants to see. No run ends with it.
	Inspect
	// CallOver: the instruction at PC would return from a timed call that has made no exit yet.
	CallOver
	// Unsettled: the instruction at PC would read a counter that lacks what the core's requests of DRAM have waited.
	Unsettled
	// Atomic: the instruction at PC is atomic, and another thread may have to act before it.
	Atomic
	// LibraryEntry and LibraryReturn: the instruction at PC begins, or ends, a call of the library that has one thread at a time.
	LibraryEntry
	LibraryReturn
	// Halt: the jump at PC would repeat for ever, and do nothing else.
	Halt
	// Debug: the instruction at PC has a debugger's breakpoint, or is about to touch
	// a watchpoint, whose index is then in Exit.Address.
	Debug

	// Access: the instruction at PC needs an access outside the layout's ranges,
	// and has not retired. Call State.Answer and run again, or treat it as a fault.
	Access

	// The instruction at PC faulted and has not retired.
	Illegal
	Breakpoint
	Misaligned    // Exit.Address is the operand
	BadFetch      // PC is not executable
	Arithmetic    // the guest checks for overflow or division by zero, and found it
	StackOverflow // see instrument.StackGuard
	Protected     // see instrument.Protection; Exit.Address is a byte that it may not touch
)

// AccessKind says what a memory access does.
type AccessKind uint8

const (
	Load AccessKind = iota
	Store
	// AtomicLoad and AtomicStore are the halves of one read-modify-write. The
	// store is the core's next exit, at the same cycle.
	AtomicLoad
	AtomicStore
	// LoadReserved opens a reservation. The answer to StoreConditional is 1 if
	// the reservation held and the value was stored, else 0.
	LoadReserved
	StoreConditional
)

// Writes reports whether the access carries a value to memory.
func (k AccessKind) Writes() bool {
	return k == Store || k == AtomicStore || k == StoreConditional
}

// Exit is a Reason with its details.
type Exit struct {
	Reason Reason
	Kind   AccessKind
	Size   uint8 // of an access, in bytes
	Code   uint16
	// Address and Value are numbers, whatever the guest's byte order. A stored
	// value is zero-extended from Size bytes.
	Address uint64
	Value   uint64
}
