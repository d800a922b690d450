package ir

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// LibraryHook is the Exit.Address of the cpu.Hook at a library's return.
const LibraryHook = 0

// Library is code whose calls are timed. Translated code notes the outermost call in the
// slots from cpu.CallStack on, where the machine finds it at the core's next exit. So only
// a call that has made no exit of its own needs one: a cpu.Hook before it returns.
type Library struct {
	// Entries are the addresses of its public functions, and Code all of it, both in order.
	Entries       []uint64
	Code          []cpu.Range
	ReturnAddress cpu.Reg
}

func (l *Library) holds(address uint64) bool {
	_, found := slices.BinarySearchFunc(l.Code, address, func(code cpu.Range, address uint64) int {
		return int(Bit(code.Start > address)) - int(Bit(code.End <= address))
	})
	return found
}

// cycles leaves cpu.LastCount alone, so that a spin stays one.
func (b *Builder) cycles() Value { return b.emit(Inst{Op: GetCycles, Type: I64}) }

func (b *Builder) setIf(cond Value, slot cpu.Reg, value Value) {
	b.Set(slot, b.Select(cond, value, b.Get(value.Type, slot)))
}

func (b *Builder) noteLibraryEntry() {
	library := &b.Hooks.Library
	entry, found := slices.BinarySearch(library.Entries, b.PC())
	if !found {
		return
	}
	now, pointer := b.cycles(), b.Get(b.word, b.Hooks.Stack)
	outermost := b.Compare(Below, b.Get(b.word, cpu.CallStack), pointer)
	b.setIf(outermost, cpu.CallEntry, Const(b.word, uint64(entry+1)))
	b.setIf(outermost, cpu.CallSite, b.Get(b.word, library.ReturnAddress))
	b.setIf(outermost, cpu.CallStart, now)
	b.setIf(outermost, cpu.CallStack, pointer)
}

// noteLibraryReturn counts a tail call out of the library as a return too.
func (b *Builder) noteLibraryReturn() {
	library, end := &b.Hooks.Library, &b.block.End
	returns := end.Kind == Indirect && end.Hint == Return
	jumpsOut := end.Kind == Jump && end.Hint == Plain && !library.holds(b.block.Edges[Taken].PC)
	if !returns && !jumpsOut || !library.holds(b.PC()) {
		return
	}
	// Outside a call the slot holds 0, which wraps round.
	no, one := Const(b.word, 0), Const(b.word, 1)
	over := b.Compare(Below, b.Binary(Sub, b.Get(b.word, cpu.CallStack), one), b.Get(b.word, b.Hooks.Stack))
	if end.Guard.InReg {
		over = b.Select(end.Guard, over, no)
	}
	b.TrapIf(b.Select(over, b.Get(b.word, cpu.CallEntry), no), cpu.Hook, Const(b.word, LibraryHook))
	b.setIf(over, cpu.CallEnd, b.cycles())
	b.setIf(over, cpu.CallStack, no)
}
