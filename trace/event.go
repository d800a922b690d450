// Package trace is the record of a run: its events, the Recorder that selects and
// streams them, and the Reader of the file.
package trace

import "github.com/coremesh/coremesh/sim"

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
// A lane's spans, waits, sends and steals are in order of time. The other
// kinds are written when they become known, and lanes are in no order among themselves.
type Event struct {
	Time     sim.Time
	Duration sim.Time
	// Since is when Peer did what led to this event.
	Since sim.Time
	// Cause is the earlier event that led to this one. Unless the Kind says
	// otherwise, it is the innermost span that was open on the core.
	Cause ID
	Size  uint64
	Value int64
	Core  int32
	// ThreadLane is 0 unless the event is of one of Core's further threads.
	ThreadLane int32
	Peer       int32
	Name       Name
	Site       SiteID
	Kind       Kind
}

// Lane returns that of the event's thread.
func (e *Event) Lane() int32 { return max(e.ThreadLane, e.Core) }

// Site is a place in a program, with the calls that have led there.
type Site struct {
	Address uint64 `json:"address"`
	// Frames holds the place itself, then each call that it was inlined into.
	Frames []Frame `json:"frames,omitempty"`
	// Caller is an earlier site: the call of this one's function. It is 0 where the stack ends.
	Caller SiteID `json:"caller,omitempty"`
}

// siteRecord spares the frames of a site that is Like an earlier one but for its caller.
type siteRecord struct {
	Site
	Like SiteID `json:"like,omitempty"`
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
