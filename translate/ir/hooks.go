package ir

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Hooks lists the places at which unchanged guest code ends a run. They are
// ordinary ops, so all engines find the same ones, and they change no count.
type Hooks struct {
	// Stops give cpu.Hook whenever a core comes to one.
	Stops []uint64
	// Functions give cpu.Hook at their Start, unless cpu.EntryPassed is set or the
	// core has jumped there from within.
	Functions []cpu.Range
	// Watches is the number of cpu.Watch slots in use, and Stack the register that they bound.
	Watches int
	Stack   cpu.Reg
	// Halts makes a jump into an endless loop of no-ops give cpu.Halt.
	Halts   bool
	Library Library
	Traps
}

// Hooked emits the open unit, which lower does, with the hooks around it.
func (b *Builder) Hooked(lower func()) {
	b.trapAtBreakpoint()
	if b.Units() == 1 {
		b.idleFrom = b.PC()
		b.watchReturns() // only a transfer leads to a return address, so it starts a block
	}
	if slices.Contains(b.Hooks.Stops, b.PC()) {
		b.hookIf(Const(b.word, 1))
	}
	no := Const(b.word, 0)
	enters := slices.ContainsFunc(b.Hooks.Functions, func(f cpu.Range) bool { return f.Start == b.PC() })
	if enters {
		b.hookIf(b.Compare(Equal, b.Get(b.word, cpu.EntryPassed), no))
	}

	b.noteLibraryEntry()

	ops := len(b.block.Insts)
	lower()
	if len(b.block.Insts) > ops || slices.ContainsFunc(b.writes, write.shows) {
		b.idleFrom = b.NextPC()
	}

	b.noteLibraryReturn()
	if enters {
		b.Set(cpu.EntryPassed, no)
	}
	if end := &b.block.End; end.Hint == Plain && (end.Kind == Jump || end.Kind == Branch) {
		b.hookJump(b.block.Edges[Taken].PC)
	}
}

func (w write) shows() bool { return w.reg != cpu.Mode && !w.value.Is(w.reg) }

func (b *Builder) hookIf(cond Value) { b.TrapIf(cond, cpu.Hook, Const(b.word, b.PC())) }

func (b *Builder) watchReturns() {
	for i := range b.Hooks.Watches {
		address, stack := cpu.Watch(i)
		there := b.Compare(Equal, Slot(b.word, address), Const(b.word, b.PC()|1))
		outermost := b.Compare(AboveEqual, Slot(b.word, b.Hooks.Stack), Slot(b.word, stack))
		b.hookIf(b.Binary(And, there, outermost))
	}
}

func (b *Builder) hookJump(target uint64) {
	if b.Hooks.Halts && b.idleFrom <= target && target <= b.PC() {
		b.TrapIf(b.taken(), cpu.Halt, Const(b.word, b.PC()))
	}
	if slices.ContainsFunc(b.Hooks.Functions, func(f cpu.Range) bool { return f.Start == target && f.Holds(b.PC(), 1) }) {
		b.Set(cpu.EntryPassed, b.taken())
	}
}

// taken returns the word 1 if the block's Jump or Branch will be taken, else 0.
func (b *Builder) taken() Value {
	if end := &b.block.End; end.Kind == Branch {
		return b.Compare(end.Cond, end.A, end.B)
	}
	return Const(b.word, 1)
}
