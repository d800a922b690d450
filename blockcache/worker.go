package blockcache

import (
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/amd64"
	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Worker runs guest code on one host thread at a time.
type Worker struct {
	stack *amd64.Stack // nil where the host gives none: closures then run
}

// NewWorker returns a worker.
func NewWorker() *Worker {
	stack, _ := amd64.NewStack()
	return &Worker{stack}
}

// Close frees the worker's memory.
func (w *Worker) Close() {
	if w.stack != nil {
		w.stack.Close()
		w.stack = nil
	}
}

// Run executes from s.PC until s.Exit gives a reason. Deadline is a value of
// s.Cycles; see cpu.Deadline.
func (w *Worker) Run(c *Cache, s *cpu.State, deadline uint64) {
	s.Exit = cpu.Exit{}
	b := c.blockAt(s)
	if c.tier != nil && w.stack != nil {
		w.runTiered(c, b, s, deadline)
	} else {
		runClosures(c, b, s, deadline)
	}
	if s.Exit.Reason == cpu.Running {
		s.Exit = cpu.Exit{Reason: cpu.BadFetch, Address: s.PC}
	}
}

func runClosures(c *Cache, b *block, s *cpu.State, deadline uint64) {
	for b != nil {
		way := b.chain(s)
		if way == closure.Stopped {
			return
		}
		e := b.retire(s, way)
		if expires(s, e.Checkpoint, deadline) {
			return
		}
		if next := e.link.Load(); next != nil {
			b = next
		} else {
			b = c.follow(s, b, e)
		}
	}
}

func (w *Worker) runTiered(c *Cache, b *block, s *cpu.State, deadline uint64) {
	declined := s.Replaying()
	if declined && b != nil && b.trusted {
		b = c.firstUnit(b)
		if next := b.edges[ir.Next].link.Load(); next != nil && b.store != nil && b.store.Alone {
			b.retire(s, ir.Next)
			b, declined = next, false
		}
	}
	for b != nil {
		if b.trusted && !declined && amd64.Usable(s, deadline) {
			if entry := b.entry.Load(); entry != nil && entry.Admits(s) {
				b, declined = w.runNative(c, entry, s, deadline)
				continue
			}
			c.tier.want(b, s, false)
		}
		declined = false
		way := b.chain(s)
		if way == closure.Stopped {
			b.noteEntered()
			return
		}
		e := b.retire(s, way)
		if b.trusted {
			b.record(way, s.PC)
		}
		if expires(s, e.Checkpoint, deadline) {
			return
		}
		if next := e.link.Load(); next != nil {
			b = next
		} else {
			b = c.follow(s, b, e)
		}
	}
}

// runNative returns the block to go on with, or nil if the run is over, and whether
// closures must run that block.
func (w *Worker) runNative(c *Cache, entry *amd64.Entry, s *cpu.State, deadline uint64) (next *block, declined bool) {
	exit, spent := c.tier.Run(w.stack, entry, s, deadline)
	if expires(s, exit.Checkpoint, deadline) {
		return nil, false
	}
	next = c.blockAt(s)
	switch {
	case exit.Cause == amd64.Misspeculated:
		c.tier.misspeculated(exit.Region)
	case exit.Cause == amd64.Arrived && !spent && next != nil && next.entry.Load() != nil:
		c.tier.want(next, s, true)
	}
	if next != nil && next.trusted && exit.Inside {
		next.joinFunction(c.segmentAt(exit.Region).find(exit.Region))
	}
	if exit.Cause == amd64.Declined && next != nil && next.store != nil && next.store.Stops(s) {
		next.noteEntered()
		return nil, false
	}
	return next, exit.Cause != amd64.Arrived
}

// expires ends the run if its deadline acts here.
func expires(s *cpu.State, checkpoint bool, deadline uint64) bool {
	if s.Cycles < deadline || !checkpoint {
		return false
	}
	s.Exit.Reason = cpu.Deadline
	return true
}

// Step executes one instruction, with its delay slot if it has one.
func (w *Worker) Step(c *Cache, s *cpu.State) {
	code := c.codeAt(s)
	if code == nil {
		s.Exit = cpu.Exit{Reason: cpu.BadFetch, Address: s.PC}
		return
	}
	c.translating.Lock()
	b := c.translate(code, s.PC, s.Reg[cpu.Mode], translate.OneUnit)
	c.translating.Unlock()
	if way := b.chain(s); way != closure.Stopped {
		b.retire(s, way)
		s.Exit = cpu.Exit{Reason: cpu.Stepped}
	}
}
