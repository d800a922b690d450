package interrupt

//go:generate go run ../../tools/cheader coremesh guest/include/coremesh_lines.h lines.go

// Line is one of a core's sources of interrupts. A lower one is served first.
type Line uint8

// The lines of each core.
const (
	LineLoss       Line = 0 // a core of the chip has been lost
	LineTimer      Line = 1 // plus a timer's number: it has expired
	LineMailbox    Line = 3 // plus a mailbox's number: a message has arrived, or more wait
	LineArrival    Line = 7 // MPIP: a message waits for its receive
	LineCompletion Line = 8 // MPIP: a posted operation has completed
	LineFree       Line = 9 // this one and the rest are for programs and their own devices
)

// How many of them each core has.
const (
	Lines     = 32
	Timers    = 2
	Mailboxes = 4
)
