package debuginfo

import (
	"cmp"
	"debug/elf"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coremesh/coremesh/machine/image"
)

// MaxStack bounds the addresses that AppendStack and AppendCallers add.
const MaxStack = 128

// Memory returns a core's bytes from an address on, or nil.
type Memory func(address uint64) []byte

// Thread is a stopped core, as far as unwinding needs it.
type Thread struct {
	// PC is any address inside the current instruction.
	PC        uint64
	Registers []uint64
	Memory    Memory
}

// Entry holds the registers with which a function has begun.
type Entry struct{ ReturnAddress, Stack, FramePointer uint64 }

// Unwinder finds the calls on a stack. Its answers depend on nothing but the program and the thread.
type Unwinder struct {
	text
	file    *elf.File
	entries []frameEntry // in order of address
	// recent spares most look-ups in steps, and their lock.
	recent [1024]atomic.Pointer[step]

	lock   sync.Mutex
	steps  map[uint64]*step
	sweeps map[uint64]*sweep // by function
}

// step is what it takes to go from an address to its function's caller.
type step struct {
	address uint64
	// These are of the frameRules. The caller is unknown unless leads is set.
	offset, linkAt, framePointerAt int64
	base, link                     uint8
	leads                          bool
	// inCall says that the address is the CallSite of a call.
	inCall bool
}

// frame is a place on the way up a stack. Past the innermost, only the stack and frame pointers hold.
type frame struct {
	*step
	registers [Columns]uint64
	innermost bool
}

// NewUnwinder reads a file's code, symbols and call frame information.
func NewUnwinder(im *image.Image) *Unwinder {
	u := &Unwinder{text: readText(im), file: im.File, steps: map[uint64]*step{}, sweeps: map[uint64]*sweep{}}
	for _, name := range []string{".debug_frame", runtimeFrames} {
		if section := im.File.Section(name); section != nil {
			u.entries = append(u.entries, parseFrameTable(section, im.Arch)...)
		}
	}
	slices.SortStableFunc(u.entries, func(a, b frameEntry) int { return cmp.Compare(a.code.Start, b.code.Start) })
	return u
}

// AppendStack appends the thread's place, and then an address within each call that has led there, up to main's.
func (u *Unwinder) AppendStack(stack []uint64, thread Thread) []uint64 {
	f := u.innermost(thread)
	return u.appendFrames(stack, &f, thread.Memory)
}

// AppendCallers is AppendStack for the caller of a function that has not returned.
func (u *Unwinder) AppendCallers(stack []uint64, entry Entry, memory Memory) []uint64 {
	first := u.stepAt(u.arch.CallSite(entry.ReturnAddress))
	if !first.leads { // which spares clearing a frame
		return append(stack, first.address)
	}
	f := frame{step: first}
	f.registers[u.arch.Stack], f.registers[u.arch.FramePointer] = entry.Stack, entry.FramePointer
	return u.appendFrames(stack, &f, memory)
}

func (u *Unwinder) appendFrames(stack []uint64, f *frame, memory Memory) []uint64 {
	for range MaxStack {
		stack = append(stack, f.address)
		left := u.leave(f, memory)
		if !left {
			break
		}
	}
	return stack
}

func (u *Unwinder) innermost(thread Thread) frame {
	return frame{u.stepAt(thread.PC), [Columns]uint64(thread.Registers), true}
}

// leave turns a frame into its caller's. If only the return address is wrong, it still moves the stack pointer.
func (u *Unwinder) leave(f *frame, memory Memory) (left bool) {
	if !f.leads || f.linkAt == 0 && !f.innermost {
		return false
	}
	top := u.topOf(f)
	if top <= f.registers[u.arch.Stack] && !f.innermost {
		return false
	}
	returnAddress := u.saved(memory, top, f.linkAt, f.registers[f.link])
	f.registers[u.arch.FramePointer] = u.saved(memory, top, f.framePointerAt, f.registers[u.arch.FramePointer])
	f.registers[u.arch.Stack], f.innermost = top, false
	return u.returnTo(f, returnAddress)
}

// topOf returns the frame's address, which is its caller's stack pointer.
func (u *Unwinder) topOf(f *frame) uint64 {
	return (f.registers[f.base] + uint64(f.offset)) & u.arch.Word().Mask()
}

// returnTo moves a frame to the call that returns to an address, if there is one.
func (u *Unwinder) returnTo(f *frame, address uint64) bool {
	site := u.arch.CallSite(address)
	if u.codeAt(site) == nil {
		return false
	}
	caller := u.stepAt(site)
	if caller.inCall {
		f.step = caller
	}
	return caller.inCall
}

// saved returns a register of the caller. A slot outside RAM is one that an overflow kept from being written.
func (u *Unwinder) saved(memory Memory, top uint64, distance int64, current uint64) uint64 {
	if distance != 0 {
		if word, ok := u.word(memory, top+uint64(distance)); ok {
			return word
		}
	}
	return current
}

func (u *Unwinder) word(memory Memory, address uint64) (uint64, bool) {
	switch bytes := memory(address); {
	case len(bytes) < u.arch.WordSize():
		return 0, false
	case u.arch.WordSize() == 8:
		return u.arch.ByteOrder().Uint64(bytes), true
	default:
		return uint64(u.arch.ByteOrder().Uint32(bytes)), true
	}
}

func (u *Unwinder) stepAt(address uint64) *step {
	recent := &u.recent[address/2%uint64(len(u.recent))]
	if s := recent.Load(); s != nil && s.address == address {
		return s
	}
	u.lock.Lock()
	defer u.lock.Unlock()
	if u.steps[address] == nil {
		u.steps[address] = u.newStep(address)
	}
	recent.Store(u.steps[address])
	return u.steps[address]
}

func (u *Unwinder) newStep(address uint64) *step {
	s := &step{address: address, inCall: address%2 == 1 && u.FollowsCall(address+u.arch.DelaySlot+1)}
	if rules, known := u.rulesAt(address); known && !u.inMain(address) {
		s.base, s.offset, s.link, s.leads = uint8(rules.base), rules.offset, uint8(rules.returnColumn), true
		s.linkAt, s.framePointerAt = rules.savedAt[s.link], rules.savedAt[u.arch.FramePointer]
	}
	return s
}

// rulesAt needs the lock.
func (u *Unwinder) rulesAt(address uint64) (frameRules, bool) {
	i, _ := slices.BinarySearchFunc(u.entries, address+1, func(e frameEntry, at uint64) int { return cmp.Compare(e.code.Start, at) })
	if i > 0 && u.entries[i-1].code.Holds(address, 1) {
		return u.entries[i-1].rulesAt(address, u.arch.ByteOrder())
	}
	function := u.symbolAt(address | u.arch.CodeTag)
	if function.Name == "" {
		return frameRules{}, false
	}
	if u.sweeps[function.Value] == nil {
		u.sweeps[function.Value] = u.newSweep(function)
	}
	for _, rules := range slices.Backward(u.sweeps[function.Value].rulesUpTo(address)) {
		if rules.start <= address {
			return rules.frameRules, rules.known
		}
	}
	return frameRules{}, false
}
