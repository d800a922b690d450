package closure

import (
	"slices"
	"unsafe"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/internal/pool"
	"github.com/coremesh/coremesh/translate/ir"
)

// Tape is a block as an array of the ops that specialised closures would capture, which one loop runs.
// Most code runs only a few times, and then costs what its memory does. A tape has a tenth of
// that of a chain with its IR, and nothing for the collector to scan. The zero Tape is none.
type Tape struct{ first *op }

// Missed is no way out of a block: a tape has come to an op that needs Finish.
const Missed = Stopped + 1

// maxRoutines is more than a timing model has.
const maxRoutines = 32

// Tapes makes and runs those of one target. Any threads may Run them while one does Record.
type Tapes struct {
	// These are sizes of RAM, and store is where the writable part starts.
	readable, writable, store uint64
	// routines are those that tapes call by their numbers. The rest is nil.
	routines [maxRoutines]*ir.Routine

	target *ir.Target
	steps  []step
	draft  []op
	ops    pool.Pool[op]
}

// NewTapes returns none yet.
func NewTapes(target *ir.Target) *Tapes {
	layout := &target.Layout
	return &Tapes{target: target, readable: layout.Readable.Size(), writable: layout.Writable.Size(), store: layout.Writable.Start - layout.Readable.Start}
}

// Record returns the tape for a block, to which it keeps no reference. If some op has no
// specialised form, there is none.
func (t *Tapes) Record(block *ir.Block) (tape Tape, ok bool) {
	t.draft = t.draft[:0]
	if isTimed(block) {
		ok = t.addTimed(block)
	} else {
		ok = t.add(block)
	}
	if !ok {
		return Tape{}, false
	}
	return Tape{&t.ops.Copy(t.draft)[0]}, true
}

// add reports whether all of a block's ops have gone into the draft.
func (t *Tapes) add(block *ir.Block) (ok bool) {
	p := program{block, t.target}
	t.steps = p.appendSteps(t.steps[:0])
	for i := range t.steps {
		switch x := &t.steps[i].op; x.shape {
		case general:
			return false
		case callIf:
			ok := t.addCall(&block.Insts[x.index], block.Units)
			if !ok {
				return false
			}
		default:
			t.draft = append(t.draft, *x)
		}
	}
	return true
}

// addTimed puts an op before the block, whose j and k say where the tapes for its two ways begin.
func (t *Tapes) addTimed(block *ir.Block) (ok bool) {
	t.draft = append(t.draft, op{shape: timed})
	ok = t.add(block)
	t.draft[0].j = uint64(len(t.draft))
	ok = ok && t.addWay(block, ir.Next)
	t.draft[0].k = uint64(len(t.draft))
	return ok && t.addWay(block, ir.Taken)
}

func (t *Tapes) addWay(block *ir.Block, way ir.Way) (ok bool) {
	if events := block.Edges[way].Events; events != nil {
		for event, count := range events {
			if count != 0 {
				t.draft = append(t.draft, op{shape: addToTable64, a: zero, j: uint64(cpu.Event(event).Offset()), b: zero, k: uint64(count)})
			}
		}
	}
	return t.add(&ir.Block{Units: block.Units, Insts: block.OnWay[way]})
}

func (t *Tapes) runTimed(x *op, s *cpu.State) (way ir.Way, index uint16) {
	way, index = t.Run(Tape{x.ahead(1)}, s)
	if way != Missed {
		t.Run(Tape{x.ahead([...]uint64{x.j, x.k}[way&1])}, s)
	}
	return way, index
}

// A call takes callOps ops. The first has its guard, its first argument and its routine's number. The second has the
// other arguments, and the third the cycles up to its unit.
const callOps = 3

func (t *Tapes) addCall(in *ir.Inst, units []ir.Point) (ok bool) {
	number := slices.IndexFunc(t.routines[:], func(r *ir.Routine) bool { return r == in.Routine || r == nil })
	if number < 0 {
		return false
	}
	if t.routines[number] == nil {
		t.routines[number] = in.Routine
	}
	first := callOp(in)
	first.c = uint8(number)
	t.draft = append(t.draft, first, withOperands(in.Args[1], in.Args[2]), op{j: uint64(units[in.Unit].Cycles)})
	return true
}

func (t *Tapes) call(x *op, s *cpu.State) {
	rest := x.ahead(1)
	runRoutine(s, t.routines[x.c], x.ahead(2).j, s.Reg[x.b]+x.k, s.Reg[rest.a]+rest.j, s.Reg[rest.b]+rest.k)
}

// ahead needs no check, since every tape closes with an op that leaves it.
func (x *op) ahead(ops uint64) *op {
	return (*op)(unsafe.Add(unsafe.Pointer(x), uintptr(ops)*unsafe.Sizeof(*x)))
}

// Finish runs the rest of a block whose tape has Missed at an index, as its chain would.
func Finish(s *cpu.State, block *ir.Block, target *ir.Target, index uint16) ir.Way {
	p := program{block, target}
	return p.timeWay(s, p.finish(s, index))
}
