package closure

import (
	"encoding/binary"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

func read(s *cpu.State, v ir.Value) uint64 {
	if v.InReg {
		return s.Reg[v.Reg]
	}
	return v.Const
}

func skipped(s *cpu.State, guard ir.Value) bool { return guard.InReg && s.Reg[guard.Reg] == 0 }

// execute runs any op. It returns false if that ended the run.
func (p *program) execute(s *cpu.State, in *ir.Inst) bool {
	if skipped(s, in.Guard) {
		return true
	}
	a, b, c := read(s, in.Args[0]), read(s, in.Args[1]), read(s, in.Args[2])
	switch in.Op {
	case ir.Load:
		return p.load(s, in, a)
	case ir.Store, ir.StoreIf:
		return p.store(s, in, a, b, c)
	case ir.Trap:
		if a != 0 && in.Reason != cpu.Running {
			stop(s, p.Units[in.Unit], cpu.Exit{Reason: in.Reason, Address: b})
			return false
		}
	case ir.GetFloatFlags:
		s.Reg[in.Dst] = uint64(s.FloatFlags)
	case ir.SetFloatFlags:
		s.FloatFlags = uint8(a)
	case ir.GetRounding:
		s.Reg[in.Dst] = uint64(s.Rounding)
	case ir.SetRounding:
		s.Rounding = uint8(a)
	case ir.GetInstructions:
		s.Reg[in.Dst] = s.Instructions + uint64(p.Units[in.Unit].Instructions)
	case ir.GetCycles:
		s.Reg[in.Dst] = s.Cycles + uint64(p.Units[in.Unit].Cycles)
	case ir.GetEvent:
		s.Reg[in.Dst] = p.eventCount(s, in, a)
	case ir.LoadTable:
		s.Reg[in.Dst] = loadTable(s, in, a)
	case ir.AddCycles, ir.StoreTable, ir.AddToTable:
		change(s, in, a, b)
	case ir.CallRoutine:
		p.call(s, in)
	default:
		if !in.Op.Folds() {
			return p.float(s, in, a, b, c)
		}
		s.Reg[in.Dst] = in.Eval(a, b, c)
	}
	return true
}

// ram returns the bytes of an access, or nil if they are not all within.
func (p *program) ram(s *cpu.State, within cpu.Range, address uint64, size uint8) []byte {
	if !within.Holds(address, uint64(size)) {
		return nil
	}
	return s.Bytes(address-p.target.Layout.Readable.Start, uint64(size))
}

func (p *program) load(s *cpu.State, in *ir.Inst, base uint64) bool {
	var value uint64
	address := in.Address(base)
	ram := p.ram(s, p.target.Layout.Readable, address, in.Size)
	if flash := p.target.Layout.Flash; flash.Holds(address, uint64(in.Size)) {
		ram = s.Bytes(flash.Offset+address-flash.Start, uint64(in.Size))
	}
	if ram != nil {
		var bytes [8]byte
		copy(bytes[:], ram)
		if p.target.BigEndian {
			slices.Reverse(bytes[:in.Size])
		}
		value = binary.LittleEndian.Uint64(bytes[:])
	} else {
		answer, answered := p.ask(s, in, address, 0)
		if !answered {
			return false
		}
		value = answer
	}
	s.Reg[in.Dst] = boxed(in.Type, in.Extended(value))
	return true
}

func (p *program) store(s *cpu.State, in *ir.Inst, base, value, reserved uint64) bool {
	stored := ir.Bit(in.Op == ir.Store || reserved != 0)
	address := in.Address(base)
	if ram := p.ram(s, p.target.Layout.Writable, address, in.Size); ram != nil && stored != 0 {
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], value)
		if p.target.BigEndian {
			slices.Reverse(bytes[:in.Size])
		}
		copy(ram, bytes[:])
	} else if stored != 0 {
		answer, answered := p.ask(s, in, address, in.Extended(value))
		if !answered {
			return false
		}
		stored = answer
	}
	if in.Op == ir.StoreIf {
		s.Reg[in.Dst] = stored
	}
	return true
}

// ask takes the machine's answer to an access, or stops the run to get one. Such
// a run starts again with the asking unit, so only a first unit has answers.
func (p *program) ask(s *cpu.State, in *ir.Inst, address, value uint64) (answer uint64, answered bool) {
	if in.Unit != 0 {
		s.DropAnswers()
	}
	answer, answered = s.TakeAnswer()
	if !answered {
		stop(s, p.Units[in.Unit], cpu.Exit{Reason: cpu.Access, Kind: in.Access, Size: in.Size, Address: address, Value: value})
	}
	return answer, answered
}
