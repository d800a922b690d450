package timing

import (
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Program is what a model must know of the code that it times.
type Program struct {
	Arch  *translate.Arch
	Texts []Text
	// Banks is all of a core's own memory.
	Banks []cpu.Bank
	// Memories are the same by their speed. With a cache or wait states there are at most MaxMemories.
	Memories []Memory
}

// Timer is a model for one program, with the layout of its tables and the routines that keep them. It never changes.
type Timer struct {
	model   Model
	program Program
	tables  tables
	large   largeTables
	// largeState is the size of the part of large that is state.
	largeState int64
	memories   memories
	caches     *hierarchy

	multiplier, divider iterativeUnit
	predictor           *predictor // nil unless it is dynamic
	misaligned          [2]*ir.Routine
}

// NewTimer lays out a model's tables.
func NewTimer(model Model, program Program) *Timer {
	t := &Timer{model: model, program: program, memories: program.Memories}
	t.caches, t.largeState = newHierarchy(&model, t.memories, &t.large)
	t.multiplier, t.divider = newIterativeUnit(model.Multiplier, &t.tables), newIterativeUnit(model.Divider, &t.tables)
	if model.Predictor.Scheme == Dynamic {
		t.predictor = newPredictor(&model, &t.tables)
	}
	t.misaligned = misalignedRoutines(model.Pipeline.Misaligned, program.Arch.Word())
	return t
}

// Model returns what the timer was made from.
func (t *Timer) Model() *Model { return &t.model }

// State returns all that a core's future cycles depend on, beside its registers and memory. It is zero at reset.
func (t *Timer) State(s *cpu.State) [2][]byte {
	return [...][]byte{s.Header(uint64(cpu.TablesOffset), uint64(t.tables.size)), s.Header(uint64(-t.largeState), uint64(t.largeState))}
}

// Prefix returns the bytes of zeroed memory that a core needs before its State, of which it touches few. A nil Timer needs none.
func (t *Timer) Prefix() int {
	if t == nil {
		return 0
	}
	return int(t.large.size+cpu.HeaderSize-1) &^ (cpu.HeaderSize - 1)
}

// IssueWidth returns the most instructions that a core retires in a cycle.
func (t *Timer) IssueWidth() int { return t.model.Pipeline.IssueWidth }

// NewPass returns a pass for one builder.
func (t *Timer) NewPass() ir.Pass {
	return &pass{Timer: t, planner: newPlanner(&t.model, newReader(t.program.Arch, t.program.Texts))}
}
