package blockcache

import (
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Worker runs guest code on one host thread at a time.
type Worker struct{}

// NewWorker returns a worker.
func NewWorker() *Worker { return &Worker{} }

// Close frees the worker's memory.
func (w *Worker) Close() {}

// Run executes from s.PC until s.Exit gives a reason. Deadline is a value of
// s.Cycles; see cpu.Deadline.
func (w *Worker) Run(c *Cache, s *cpu.State, deadline uint64) {
	b := c.blockAt(s)
	for b != nil {
		way := b.chain(s)
		if way == closure.Stopped {
			return
		}
		s.DropAnswers()
		e := b.retire(s, way)
		if s.Cycles >= deadline && e.Checkpoint {
			s.Exit = cpu.Exit{Reason: cpu.Deadline}
			return
		}
		next := e.link.Load()
		if next == nil {
			next = c.follow(s, b, e)
		}
		b = next
	}
	s.Exit = cpu.Exit{Reason: cpu.BadFetch, Address: s.PC}
}

// Step executes one instruction, with its delay slot if it has one.
func (w *Worker) Step(c *Cache, s *cpu.State) {
	code := c.codeAt(s)
	if code == nil {
		s.Exit = cpu.Exit{Reason: cpu.BadFetch, Address: s.PC}
		return
	}
	c.translating.Lock()
	b := c.translate(code, s.PC, translate.OneUnit)
	c.translating.Unlock()
	if way := b.chain(s); way != closure.Stopped {
		s.DropAnswers()
		b.retire(s, way)
		s.Exit = cpu.Exit{Reason: cpu.Stepped}
	}
}
