package native

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/internal/pool"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// plan is what the passes have found for a block.
type plan struct {
	live     []use
	pressure [classCount]int32 // the most values that are live at once

	start, end []holding
	// usual holds the registers that the block's loop, or else the convention, has a use for.
	usual RegisterSet
	// moves follow the steps of a block that Jumps.
	steps, moves []Step
	entry        *Entry
	exit         *Exit

	owed, owedAtEnd ssa.Work
	agreed          bool // on owed
	// charge is taken from the counter before the block's jump or branch.
	charge ssa.Work

	label   Label
	emitted bool
}

// compiler takes one function after another from SSA form to machine code.
type compiler struct {
	code      *Code
	host      Host
	asm       Assembler
	registers Registers
	// convention gives each slot's place between regions. conventional and pinned list the registers among them.
	convention   [256]Place
	conventional []binding
	pinned       RegisterSet
	// routines holds the offsets of those that have been compiled.
	routines map[*ir.Routine]int32
	// table holds all exits, whose parts stay in these pools.
	table     []*Exit
	exits     pool.Pool[Exit]
	bindings  pool.Pool[binding]
	terms     pool.Pool[term]
	constants pool.Pool[constant]

	f         *ssa.Func
	start     uint64
	inRoutine bool
	plans     []plan
	values    []tracked // by ID
	// spills is the range of the cells for that, and overflowed says that they were too few.
	spills      [2]cpu.Reg
	overflowed  bool
	overwritten RegisterSet
	// transfersOut holds the direct transfers to other regions.
	transfersOut []mark
	annotations  []annotation

	// These belong to the latest scan.
	scans     int32
	seen      []*ssa.Value
	nextAfter [][4]int32
	pressure  [classCount]int32

	allocation
	readers [nowhere]uint8

	// The rest is memory to use again.
	steps         []Step
	arrivals      []arrival
	parallelMoves []parallelMove
	someBindings  []binding
	someAdjusted  []term
	someConstants []constant
	someTerms     []term
	uses          pool.Pool[use]
	holdings      pool.Pool[holding]
	stepPool      pool.Pool[Step]
}

func newCompiler(code *Code) *compiler {
	c := &compiler{code: code, host: code.host, asm: code.host.NewAssembler(code.area), registers: code.host.Registers(), routines: map[*ir.Routine]int32{}}
	for slot := range c.convention {
		c.convention[slot] = Cell(cpu.Reg(slot))
	}
	for i, slot := range code.config.Pinned {
		place := c.registers.Pinned[i]
		c.convention[slot], c.conventional, c.pinned = place, append(c.conventional, binding{place, slot}), c.pinned|Only(place)
	}
	c.convention[ssa.TargetSlot] = c.registers.Target
	withTarget := append(slices.Clip(c.conventional), binding{c.registers.Target, ssa.TargetSlot})
	c.table = []*Exit{Missed: {indirect: true, registers: withTarget}, Spent: {Checkpoint: true, indirect: true, registers: withTarget}}
	return c
}

// compile leaves a scheduled function's code in the assembler. It fails if too many values are live at once.
func (c *compiler) compile(f *ssa.Func, isRoutine bool) (ok bool) {
	c.f, c.inRoutine, c.overflowed, c.scans = f, isRoutine, false, 0
	c.spills = [2]cpu.Reg{firstSpill, firstRoutineSpill}
	if isRoutine {
		c.spills = [2]cpu.Reg{firstRoutineSpill, swapCell}
	}
	c.plans = append(c.plans[:0], make([]plan, len(f.Blocks))...)
	c.values = slices.Grow(c.values[:0], int(f.Values))[:f.Values]
	for i := range c.values {
		c.values[i] = tracked{hint: hint{want: nowhere, home: ssa.NoSlot}}
	}
	c.transfersOut, c.annotations = c.transfersOut[:0], c.annotations[:0]
	c.uses.Reset()
	c.holdings.Reset()
	c.stepPool.Reset()
	c.asm.Reset()

	if host, ok := c.host.(LoadFuser); ok {
		c.fuseLoads(host)
	}
	c.findLiveness()
	c.findHints()
	c.allocate()
	if c.overflowed {
		return false
	}
	c.count()
	c.emit()
	return true
}
