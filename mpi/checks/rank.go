package checks

import (
	"fmt"
	"slices"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/inspect"
	"github.com/coremesh/coremesh/translate/cpu"
)

// rank is an inspect.Inspector.
type rank struct {
	inspect.Rank
	*program
	state  *cpu.State
	watch  *cpu.Watch
	memory debuginfo.Memory
	budget budget
	// started says that the rank has been seen to have the predefined datatypes.
	started bool
	// vigil counts the calls that are checked whatever the budget, since one has had a receive that may overflow.
	vigil int
	// onReturn, if set, gets the result of the call that is under way.
	onReturn func(result uint64)

	heap     heap
	pending  []*operation
	windows  []*window
	reported []finding
}

// origin is a call by the user.
type origin struct {
	name string
	site uint64
}

type finding struct {
	origin
	mistake mistake
}

type mistake uint8

const (
	overflow mistake = iota
	wrongType
	changed
	overlapped
	freed
	unfinished
	nullStatus
)

func newRank(p *program, subject inspect.Rank) *rank {
	s := subject.State()
	allowance := newBudget(int(s.Watch().Rank), p.ranks)
	return &rank{Rank: subject, program: p, state: s, watch: s.Watch(), memory: subject.Memory, budget: allowance, heap: heap{budget: allowance}}
}

func (r *rank) Inspect() {
	if a, found := r.allocators[r.state.PC]; found {
		r.watch.Passed = 1
		r.enterAllocator(a)
	} else if c := r.calls[r.state.PC]; c != nil {
		r.watch.Passed = 1
		r.enterCall(c)
	} else {
		onReturn := r.onReturn
		r.watch.Return, r.onReturn = 0, nil
		if onReturn != nil {
			onReturn(r.state.Exit.Address)
		}
	}
	r.WatchDMA(len(r.pending) > 0 || slices.ContainsFunc(r.windows, func(w *window) bool { return w.lost != "" }))
}

func (r *rank) await(onReturn func(result uint64)) {
	r.onReturn = onReturn
	r.watch.Return = cpu.ReturnKey(r.state.Reg[r.arch.ReturnAddress], r.state.Reg[r.arch.Stack]) & r.arch.Word().Mask()
}

func (r *rank) enterCall(c *call) {
	if r.budget.spendCheck(r.state.Instructions) {
		clear(r.watch.Seen[:])
	}
	r.heap.recover(r)
	bit := r.state.Exit.Address
	isNew := r.watch.Seen[bit/8]>>(bit%8)&1 == 0
	r.watch.Seen[bit/8] |= 1 << (bit % 8)
	r.vigil = max(r.vigil-1, 0)
	r.retire()
	if isNew || !r.budget.paused || r.vigil > 0 || c.role == exposes || c.role == withdraws {
		v := newVisit(r, c)
		v.check()
		v.release()
	}
	r.watch.Countdown = 1
	if r.budget.paused && r.vigil == 0 {
		r.watch.Countdown, r.pending = pauseCalls, nil
	}
}

// argument returns one of the function that is about to start.
func (r *rank) argument(a argument) uint64 {
	abi, index := &r.arch.Calls, int(a)-1
	if index < int(abi.Count) {
		return r.state.Reg[abi.First+cpu.Reg(index)]
	}
	size := uint64(r.arch.WordSize())
	return r.number(r.state.Reg[r.arch.Stack]+uint64(index-int(abi.Count)+abi.Home)*size, size)
}

func (r *rank) int(a argument) int64     { return int64(int32(r.argument(a))) }
func (r *rank) handle(a argument) uint32 { return uint32(r.argument(a)) }

// warn does so once for each line and mistake.
func (r *rank) warn(at origin, m mistake, format string, values ...any) {
	const remembered = 64 // far more than a run shows
	if len(r.reported) == remembered || slices.Contains(r.reported, finding{at, m}) {
		return
	}
	r.reported = append(r.reported, finding{at, m})
	call := r.describe(at)
	r.Warn(fmt.Sprint(call, m), fmt.Sprintf("rank %d's %s: %s", r.watch.Rank, call, fmt.Sprintf(format, values...)))
}

// describe gives "MPI_Send in main at ring.c:12".
func (r *rank) describe(at origin) string { return at.name + " in " + r.place(at.site).String() }

func (r *rank) place(site uint64) debuginfo.Location { return r.data().Here(site) }
