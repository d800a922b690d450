package ir

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Traps are a debugger's hooks. Each gives cpu.Debug before its unit has any effect on a register.
type Traps struct {
	Breakpoints []uint64
	Watchpoints []Watchpoint
}

// Watchpoint is memory whose loads or stores a debugger wants to see.
type Watchpoint struct {
	cpu.Range
	Loads, Stores bool
}

// Sees reports whether w is for stores, or else for loads.
func (w Watchpoint) Sees(store bool) bool { return store && w.Stores || !store && w.Loads }

func (b *Builder) trapAtBreakpoint() {
	if slices.Contains(b.Hooks.Breakpoints, b.PC()) {
		b.TrapIf(Const(b.word, 1), cpu.Debug, Const(b.word, 0))
	}
}

func (b *Builder) trapAtWatchpoints(m Memory, store bool) {
	free, reach := b.nextTemp, uint64(m.Size)-1
	for i, w := range b.Hooks.Watchpoints {
		if w.Sees(store) {
			lastByte := b.Binary(Add, m.Base, Const(b.word, uint64(m.Offset)+reach-w.Start))
			b.TrapIf(b.Compare(Below, lastByte, Const(b.word, w.Size()+reach)), cpu.Debug, Const(b.word, uint64(i)))
			b.nextTemp = free // a unit with many accesses would run out
		}
	}
}
