// Package trace is the record of a run: its events, the Recorder that selects and
// streams them, and the Reader of the file. It imports nothing else of coremesh.
package trace

import "strconv"

// Time is a time since the run began, or a span of it, in picoseconds.
type Time int64

// ID numbers a trace's events from 1, in the order of the file. 0 names none.
type ID uint64

// Name is an index into Reader.Names. 0 is the empty name.
type Name uint32

// SiteID is an index into Reader.Sites. 0 is the unknown place.
type SiteID uint32

// NoCore is the Peer of an event that has none.
const NoCore = -1

// Event is one thing that happened. Each Kind says which fields it uses.
//
// A core's spans, waits, sends and steals are in order of time. The other
// kinds are written when they become known, and cores are in no order among themselves.
type Event struct {
	Time     Time
	Duration Time
	// Since is when Peer did what led to this event.
	Since Time
	// Cause is the earlier event that led to this one. Unless the Kind says
	// otherwise, it is the innermost span that was open on the core.
	Cause ID
	Size  uint64
	Value int64
	Core  int32
	Peer  int32
	Name  Name
	Site  SiteID
	Kind  Kind
}

// Kind says what an Event is. The numbers are part of the file format.
type Kind uint8

const (
	// Region, Call and Task open a span on Core. Spans nest strictly.
	Region Kind = iota + 1 // the user's, called Name
	Call                   // of the library's function Name, from Site
	Task                   // user's work that the library runs; Site is its function
	// End closes the innermost span. The Reader gives it that span's Name, Site and
	// Duration, the span's Kind as Value, and its ID as Cause.
	End
	// Sample finds Core at Site, and stands for Duration of running.
	Sample
	// Wait is Duration for which Core did not run. What ended it set out from Peer
	// at Since; Cause is that event, if it is recorded. Peer is Core itself where
	// it waited only for the network, and NoCore where it slept. With no Duration, Core
	// has been polling, and this is its first access after such news.
	Wait
	// Send starts a message of Size bytes to Peer, with the tag Value.
	Send
	// Receive is the message's arrival in the receiver's buffer. Peer sent it at
	// Since, Cause is the Send, and Site is where the receive was posted.
	Receive
	// StealRequest asks Peer for work. Steal, which brings some, or StealFailure
	// answers it; their Since and Cause are the request's.
	StealRequest
	Steal
	StealFailure
	// Load and Store access Size bytes at the address Value, of the device Name.
	Load
	Store
	// DMA moves Size bytes; Value is 1 where it writes Core's RAM, and 0 where it reads.
	DMA
	// Interrupt is Core's entry into its handler.
	Interrupt
	// Packet takes Size bytes from Core to Peer over the network, in Duration.
	Packet
	// LinkUse says that Size flits set out over the link from the router Value to
	// the router Peer, within Duration. Its Core is 0.
	LinkUse
	// Finish is the end of Core's time. A trace that was cut short may lack it.
	Finish

	kindCount
)

// Opens reports whether the kind begins a span.
func (k Kind) Opens() bool { return Region <= k && k <= Task }

// Level returns the level that the kind belongs to, or all of them.
func (k Kind) Level() Levels {
	switch k {
	case Region, Sample:
		return Application
	case Load, Store, DMA, Interrupt, Packet, LinkUse:
		return Hardware
	case End, Wait, Finish:
		return AllLevels
	}
	return Model
}

func (k Kind) String() string {
	names := [kindCount]string{
		"", "region", "call", "task", "end", "sample", "wait", "send", "receive", "steal request", "steal",
		"steal failure", "load", "store", "DMA", "interrupt", "packet", "link use", "finish",
	}
	if k < kindCount {
		return names[k]
	}
	return "kind " + strconv.Itoa(int(k))
}

// Site is a place in a program.
type Site struct {
	Address uint64 `json:"address"`
	// Frames holds the place itself, then each call that it was inlined into.
	Frames []Frame `json:"frames"`
}

// Frame is a source line, or as much of it as the program's file tells.
type Frame struct {
	Function string `json:"function,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	// Library marks code that is not the user's own.
	Library bool `json:"library,omitempty"`
}

// Place returns the innermost frame in the user's code, or else the outermost.
func (s Site) Place() Frame {
	var place Frame
	for _, place = range s.Frames {
		if !place.Library {
			break
		}
	}
	return place
}
