package debuginfo

import (
	"fmt"
	"iter"
)

const (
	// maxFrames bounds a backtrace, beyond what the default stack can hold.
	maxFrames = 1 << 20
	// maxScannedWords bounds the search for a return address past one that is lost.
	maxScannedWords = 4096
)

// Call is a place on a stack.
type Call struct {
	Location
	// AfterGap says that calls may be missing between this one and the one before.
	AfterGap bool
	// WildReturn is the return address of its function if that has been overwritten, else 0.
	WildReturn uint64
}

// climb gives each frame of a stack, with only the address of its Location. Where it loses the way, it searches on.
func (u *Unwinder) climb(f frame, memory Memory) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for depth, left := 0, true; depth < maxFrames; depth++ {
			call, before := Call{Location: Location{Address: f.address}, AfterGap: !left}, f
			left = u.leave(&f, memory)
			if !left {
				call.WildReturn = u.wildReturn(&before, memory)
			}
			if !yield(call) || u.inMain(call.Address) {
				return
			}
			if !left && before.base != uint8(u.arch.Stack) { // the frame pointer may be what is wrong
				f = before
			}
			goesOn := left || u.scan(&f, memory)
			if !goesOn || f.address == before.address && f.registers[u.arch.Stack] == before.registers[u.arch.Stack] {
				return
			}
		}
	}
}

// wildReturn passes over those of a signal's handler, which lead into the stack, and of a Cortex-M's, which are near -1.
func (u *Unwinder) wildReturn(f *frame, memory Memory) uint64 {
	const signalFrame, exceptionReturns = 1 << 12, 1 << 8
	top := u.topOf(f)
	address := u.saved(memory, top, f.linkAt, 0)
	if top <= f.registers[u.arch.Stack] || u.codeAt(address) != nil || address-top < signalFrame || address > u.arch.Word().Mask()-exceptionReturns {
		return 0
	}
	return address
}

// scan moves a frame to the nearest call that a word on its stack would return to. Stacks hold stale
// return addresses too, so it passes over those whose own caller is not in order.
func (u *Unwinder) scan(f *frame, memory Memory) (found bool) {
	f.innermost, f.registers[u.arch.FramePointer] = false, 0
	for range maxScannedWords {
		word, ok := u.word(memory, f.registers[u.arch.Stack])
		if !ok {
			return false
		}
		// Compilers save the return address at the top of the frame.
		f.registers[u.arch.Stack] += uint64(u.arch.WordSize())
		if candidate := *f; u.returnTo(&candidate, word) && u.findsCaller(&candidate, memory) {
			*f = candidate
			return true
		}
	}
	return false
}

// findsCaller reports whether a frame that a search has found has a caller, or cannot be asked for one. If it
// needs a frame pointer, it gets the first that serves of those which its callee may have saved.
func (u *Unwinder) findsCaller(f *frame, memory Memory) bool {
	const savedWords = 12
	for i := range savedWords {
		trial := *f
		left := !f.leads || u.leave(&trial, memory)
		if left || f.base == uint8(u.arch.Stack) {
			return left
		}
		f.registers[u.arch.FramePointer], _ = u.word(memory, f.registers[u.arch.Stack]-uint64((i+2)*u.arch.WordSize()))
	}
	return false
}

func (t *text) inMain(address uint64) bool {
	return address-t.arch.CodeAddress(t.main.Value) < t.main.Size
}

// Backtrace gives the places in the user's own code on a thread's stack, inlined or not, from the innermost.
func (info *Info) Backtrace(thread Thread) iter.Seq[Call] {
	return info.usersCalls(info.climb(info.innermost(thread), thread.Memory))
}

func (info *Info) usersCalls(frames iter.Seq[Call]) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		gap := false
		for f := range frames {
			gap = gap || f.AfterGap
			locations := info.locate(f.Address)
			for i, location := range locations {
				call := Call{Location: location, AfterGap: gap}
				if i == len(locations)-1 {
					call.WildReturn = f.WildReturn
				}
				if info.isUsers(location) && !yield(call) {
					return
				}
				gap = gap && !info.isUsers(location)
			}
		}
	}
}

func (info *Info) isUsers(l Location) bool {
	return !info.InLibrary(l) && (l.Function != "" || l.File != "")
}

// UserFrame returns the first place of the Backtrace.
func (info *Info) UserFrame(thread Thread) (Location, bool) {
	for call := range info.Backtrace(thread) {
		return call.Location, true
	}
	return Location{}, false
}

// Whereabouts names a thread's instruction and, if that is a library's, the user's call too.
func (info *Info) Whereabouts(thread Thread) string {
	return info.whereabouts(thread.PC, info.Backtrace(thread))
}

// PastWhereabouts is Whereabouts for a thread that has gone on since AppendStack.
func (info *Info) PastWhereabouts(stack []uint64) string {
	return info.whereabouts(stack[0], info.usersCalls(func(yield func(Call) bool) {
		for _, address := range stack {
			if !yield(Call{Location: Location{Address: address}}) {
				return
			}
		}
	}))
}

func (info *Info) whereabouts(address uint64, usersCalls iter.Seq[Call]) string {
	here := info.Here(address)
	for call := range usersCalls {
		if call.Location == here {
			break
		}
		return fmt.Sprintf("%v, called from %v", here, call.Location)
	}
	return here.String()
}

// Callers returns the names of the innermost functions on the thread's stack, at most depth of them.
func (info *Info) Callers(thread Thread, depth int) (names []string) {
	for call := range info.climb(info.innermost(thread), thread.Memory) {
		names = append(names, info.symbolAt(call.Address|info.arch.CodeTag).Name)
		if len(names) == depth {
			break
		}
	}
	return names
}

// UserLocation returns the innermost place at address, inlined or not, that is in the user's own code.
func (info *Info) UserLocation(address uint64) (Location, bool) {
	for _, location := range info.locate(address) {
		if info.isUsers(location) {
			return location, true
		}
	}
	return Location{}, false
}

// Here returns the user's place at address or, in a library, the function that
// the user may know: the one that others were inlined into.
func (info *Info) Here(address uint64) Location {
	if location, ok := info.UserLocation(address); ok {
		return location
	}
	locations := info.locate(address)
	return locations[len(locations)-1]
}
