package closure

import (
	"unsafe"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// cell returns the host's address of a table's cell, at a distance from the State.
func cell(s *cpu.State, offset uint64) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(s), offset) }

func loadTable(s *cpu.State, in *ir.Inst, index uint64) uint64 {
	switch at := cell(s, in.TableOffset(index)); in.Size {
	case 1:
		return uint64(*(*uint8)(at))
	case 2:
		return uint64(*(*uint16)(at))
	case 4:
		return uint64(*(*uint32)(at))
	default:
		return *(*uint64)(at)
	}
}

func storeTable(s *cpu.State, in *ir.Inst, index, value uint64) {
	switch at := cell(s, in.TableOffset(index)); in.Size {
	case 1:
		*(*uint8)(at) = uint8(value)
	case 2:
		*(*uint16)(at) = uint16(value)
	case 4:
		*(*uint32)(at) = uint32(value)
	default:
		*(*uint64)(at) = value
	}
}

// change runs an AddCycles, a StoreTable or an AddToTable.
func change(s *cpu.State, in *ir.Inst, a, b uint64) {
	switch in.Op {
	case ir.AddCycles:
		s.Cycles += a
	case ir.StoreTable:
		storeTable(s, in, a, b)
	case ir.AddToTable:
		storeTable(s, in, a, loadTable(s, in, a)+b)
	}
}

// call runs a CallRoutine, whatever its guard.
func (p *program) call(s *cpu.State, in *ir.Inst) {
	runRoutine(s, in.Routine, uint64(p.Units[in.Unit].Cycles), read(s, in.Args[0]), read(s, in.Args[1]), read(s, in.Args[2]))
}

// runRoutine takes the cycles that the running block has yet to add to the clock, and three arguments.
func runRoutine(s *cpu.State, r *ir.Routine, owed, first, second, third uint64) {
	temps := [256 - int(cpu.FirstTemp)]uint64{first, second, third}
	read := func(v *ir.Value) uint64 {
		if v.InReg {
			return temps[v.Reg%cpu.FirstTemp]
		}
		return v.Const
	}
	for i := 0; i < len(r.Insts); i++ {
		in := &r.Insts[i]
		a, b, result := read(&in.Args[0]), read(&in.Args[1]), &temps[in.Dst%cpu.FirstTemp]
		switch {
		case in.Op.Folds():
			*result = in.Eval(a, b, read(&in.Args[2]))
		case in.Op == ir.LoadTable:
			*result = loadTable(s, in, a)
		case in.Op == ir.GetCycles:
			*result = s.Cycles + owed
		case in.Op != ir.SkipUnless:
			change(s, in, a, b)
		case a == 0:
			i += int(in.Offset)
		}
	}
}

func (p *program) eventCount(s *cpu.State, in *ir.Inst, event uint64) uint64 {
	if event >= cpu.EventCount {
		return 0
	}
	count := s.Events[event]
	if events := p.Units[in.Unit].Events; events != nil && event < cpu.TallyCount {
		count += uint64(events[event])
	}
	return count
}

// isTimed reports whether a way out of a block has ops or events.
func isTimed(block *ir.Block) bool {
	return block.HasWays() || block.Edges[ir.Next].Events != nil || block.Edges[ir.Taken].Events != nil
}

// timeWay runs the ops and counts the events of the way that the block has taken, and returns that.
func (p *program) timeWay(s *cpu.State, way ir.Way) ir.Way {
	if way == Stopped {
		return way
	}
	for i := range p.OnWay[way] {
		p.execute(s, &p.OnWay[way][i])
	}
	if events := p.Edges[way].Events; events != nil {
		s.Events.Add(events)
	}
	return way
}
