package trace

// These stand apart because tools/cheader turns this file into C, for programs that trace on the host.

// version is the byte that follows the magic.
const version = 2

// A record that is no event has one of these in place of a Kind, a length, and text.
const (
	recordHeader = 0x80 + iota
	recordName
	recordSite
	recordResult
	recordThread
)

// An event's record holds only the fields that are set.
const (
	hasDuration = 1 << iota
	hasSince
	hasCause
	hasSize
	hasValue
	hasPeer
	hasName
	hasSite
)
