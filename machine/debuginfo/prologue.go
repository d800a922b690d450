package debuginfo

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Code without call frame information, as in an optimised C library, gets its rules from its own
// instructions: one sweep over a function follows what they do to the registers.

// labelSize stands in for the size of a function that states none.
const labelSize = 1024

// relative is what a register has held at the function's entry, plus an offset.
type relative struct {
	known bool
	// base is noBase for a constant.
	base   cpu.Reg
	offset uint64
}

const noBase = cpu.FirstTemp

// frameState is what is known before an instruction.
type frameState struct {
	registers [Columns]relative
	// savedAt is as in frameRules.
	savedAt [Columns]int64
}

// sweep goes through one function in the order of its addresses, as far as it is asked.
type sweep struct {
	decoder
	// left is the code that it has yet to see.
	left  cpu.Range
	found []inferredRules
	frameState
	temporaries map[cpu.Reg]relative
	// ahead holds the state at the targets of forward transfers.
	ahead map[uint64]frameState
	// body stands in where no transfer is seen to lead, as in the cases of a jump table.
	body frameState
}

// inferredRules hold from an address up to that of the next.
type inferredRules struct {
	start uint64
	frameRules
	known bool
}

func (t *text) newSweep(function elf.Symbol) *sweep {
	start := t.arch.CodeAddress(function.Value)
	s := &sweep{
		decoder: t.newDecoder(), left: cpu.Range{Start: start, End: start + cmp.Or(function.Size, labelSize)},
		temporaries: map[cpu.Reg]relative{}, ahead: map[uint64]frameState{},
	}
	for reg := range s.registers {
		s.registers[reg] = relative{known: true, base: cpu.Reg(reg)}
	}
	s.body = s.frameState
	return s
}

// rulesUpTo returns at least those that start up to an address, in order.
func (s *sweep) rulesUpTo(address uint64) []inferredRules {
	for s.left.Start <= address && s.left.Start < s.left.End {
		unit := s.unitAt(s.left.Start)
		if unit == nil {
			break
		}
		rules, known := s.rules()
		if last := len(s.found) - 1; last < 0 || s.found[last].frameRules != rules || s.found[last].known != known {
			s.found = append(s.found, inferredRules{s.left.Start, rules, known})
		}
		s.run(unit)
		if unit.End.Hint == ir.Call && unit.End.Kind == ir.Jump && !s.isConstant(s.arch.ReturnAddress) {
			s.runMillicode(unit.Edges[ir.Taken].PC)
			unit = s.unitAt(s.left.Start)
		}
		s.left.Start = s.leave(unit)
		delete(s.ahead, unit.PC())
	}
	return s.found
}

func (s *sweep) run(unit *ir.Block) {
	for i := range unit.Insts {
		s.execute(&unit.Insts[i])
	}
}

func (s *sweep) isConstant(reg cpu.Reg) bool {
	return s.registers[reg].known && s.registers[reg].base == noBase
}

// runMillicode follows a call by another link register, as to the prologue that RISC-V's small code shares.
func (s *sweep) runMillicode(pc uint64) {
	const longest = 64
	for range longest {
		unit := s.unitAt(pc)
		if unit == nil || unit.End.Kind != ir.Continue && unit.End.Kind != ir.Jump {
			return
		}
		s.run(unit)
		pc = unit.Edges[ir.Way(ir.Bit(unit.End.Kind == ir.Jump))].PC
	}
}

func (s *sweep) rules() (rules frameRules, known bool) {
	link, bases := s.arch.ReturnAddress, []cpu.Reg{s.arch.Stack, s.arch.FramePointer}
	if s.registers[s.arch.FramePointer] == (relative{known: true, base: s.arch.Stack}) {
		slices.Reverse(bases) // a true frame pointer, which alloca leaves alone
	}
	for _, base := range bases {
		if value := s.registers[base]; value.known && value.base == s.arch.Stack {
			rules = frameRules{base: uint64(base), offset: -s.signed(value.offset), savedAt: s.savedAt, returnColumn: uint64(link)}
			return rules, s.savedAt[link] != 0 || s.registers[link] == relative{known: true, base: link}
		}
	}
	return rules, false
}

func (s *sweep) signed(offset uint64) int64 { return ir.SignExtend(offset, s.arch.Word().Size()) }

func (s *sweep) get(v ir.Value) relative {
	switch {
	case !v.InReg:
		return relative{true, noBase, v.Const}
	case v.Reg < Columns:
		return s.registers[v.Reg]
	}
	return s.temporaries[v.Reg]
}

func (s *sweep) execute(in *ir.Inst) {
	a, b, c := s.get(in.Args[0]), s.get(in.Args[1]), s.get(in.Args[2])
	var result relative
	switch {
	case !a.known || !b.known || !c.known || in.Guard.InReg:
	case in.Op == ir.Store:
		isOriginal := b.base != noBase && b.offset == 0 && in.Size == s.arch.Word().Size()
		if distance := s.signed(in.Address(a.offset)); isOriginal && a.base == s.arch.Stack && distance < 0 && s.savedAt[b.base] == 0 {
			s.savedAt[b.base] = distance
		}
	case !in.Op.Folds() || b.base != noBase || c.base != noBase:
		if in.Op == ir.Add && a.base == noBase {
			result = relative{true, b.base, in.Eval(a.offset, b.offset, 0)}
		}
	case a.base == noBase || in.Op == ir.Move || in.Op == ir.Add || in.Op == ir.Sub:
		result = relative{true, a.base, in.Eval(a.offset, b.offset, c.offset)}
	}
	if in.Type != ir.Void && in.Dst < Columns {
		s.registers[in.Dst] = result
	} else if in.Type != ir.Void {
		s.temporaries[in.Dst] = result
	}
}

// leave returns the address of the next instruction, and takes on its state.
func (s *sweep) leave(unit *ir.Block) (next uint64) {
	end, target := &unit.End, unit.Edges[ir.Taken].PC
	transfers := end.Kind == ir.Jump || end.Kind == ir.Branch || end.Kind == ir.Indirect
	if transfers && end.Hint != ir.Return && s.depth(&s.frameState) >= s.depth(&s.body) {
		s.body = s.frameState
	}
	if (end.Kind == ir.Jump || end.Kind == ir.Branch) && end.Hint != ir.Call && target > unit.PC() {
		s.ahead[target] = s.joined(target)
	}
	next = max(unit.Edges[ir.Next].PC, unit.PC()+minUnitSize)
	if _, entered := s.ahead[next-minUnitSize]; entered && next-minUnitSize > unit.PC() {
		next -= minUnitSize // data has passed for the start of an instruction
	}
	// A call may never return, so a transfer to the same place knows better.
	fallsThrough := !transfers || end.Forks()
	if state, entered := s.ahead[next]; entered && !fallsThrough {
		s.frameState = state
	} else if fallsThrough {
		s.frameState = s.joined(next)
	} else if end.Hint != ir.Call {
		s.frameState = s.body
	}
	return next
}

func (s *sweep) depth(state *frameState) int64 {
	if pointer := state.registers[s.arch.Stack]; pointer.known {
		return -s.signed(pointer.offset)
	}
	return 1 << 62
}

// joined returns what holds at an address that the sweep may come to from here. Where the two
// disagree on the stack pointer and there is no frame pointer, this way is a dead end, such as data.
func (s *sweep) joined(address uint64) frameState {
	state, entered := s.ahead[address]
	if !entered {
		return s.frameState
	}
	framed := state.registers[s.arch.FramePointer].base == s.arch.Stack
	if !framed && state.registers[s.arch.Stack] != s.registers[s.arch.Stack] {
		return state
	}
	for reg := range Columns {
		if state.registers[reg] != s.registers[reg] {
			state.registers[reg] = relative{}
		}
		if state.savedAt[reg] != s.savedAt[reg] { // on one way it has been restored, or never saved
			state.registers[reg], state.savedAt[reg] = relative{known: true, base: cpu.Reg(reg)}, 0
		}
	}
	return state
}
