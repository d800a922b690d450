// Package schedule decides what runs next. Tasks run ahead in bursts, on all threads. Each burst
// ends at a commit, and commits and events take their turns one at a time, in order of virtual
// time, once no running task can come before them. So the choices made here affect speed, never
// results. The package does not know what a task computes.
package schedule

import (
	"time"

	"github.com/coremesh/coremesh/sim"
)

// Host says how long the host's threads may run. Any thread may ask.
type Host interface {
	// MaxSlice returns the most cycles that a task may run between two calls of Halted.
	MaxSlice() uint64
	Halted() bool
}

// Scheduler orders tasks and events. Its methods belong to the thread that commits.
type Scheduler struct {
	// RunAwaited runs a slice of a task that others wait for. It starts as RunSlice.
	RunAwaited func(t *Task, slice uint64)

	tasks  []*Task
	events *sim.Queue
	host   Host
	// order holds a ready task's turn, a running task's clock, and Never for the rest.
	order      sim.Tournament
	woken      []*Task
	unfinished int
	stopped    bool
	promises   []sim.Time // by task; nil until the first

	pool *pool // nil on one thread
	// longBurst is the shortest that is worth another thread.
	longBurst uint32
	// lead is how far a task should run before it is lent, so that commits go on meanwhile. It
	// grows by a cycle for every two nanoseconds that the committing thread waits.
	lead     uint64
	untended int
	parallel time.Duration
}

// New returns a scheduler whose tasks all run from time zero. Of two with the same time, the
// first in the list commits first.
func New(tasks []*Task, events *sim.Queue, host Host) *Scheduler {
	s := &Scheduler{tasks: tasks, events: events, host: host, order: sim.NewTournament(len(tasks)), unfinished: len(tasks)}
	s.RunAwaited = s.RunSlice
	for id, t := range tasks {
		t.id, t.usualBurst = int32(id), firstBurst
	}
	return s
}

// StartThreads lets tasks run on the threads numbered from 0 up to count, until Close.
func (s *Scheduler) StartThreads(count int) {
	if count == 1 {
		return
	}
	s.pool, s.longBurst = newPool(count, &s.order, s.host), longBurst(len(s.tasks))
	for id, t := range s.tasks {
		t.home = int16(id % count)
		s.pool.add(t)
	}
}

// Close ends the threads.
func (s *Scheduler) Close() {
	if s.pool != nil {
		s.pool.close()
	}
}

// ParallelTime returns the time in which the committing thread has waited, or done what another could have.
func (s *Scheduler) ParallelTime() time.Duration { return s.parallel }

// Lent reports whether another thread has the task with some index.
func (s *Scheduler) Lent(index int) bool { return s.pool != nil && s.tasks[index].lent }

// Hold makes sure that no other thread runs a task before the present step ends.
func (s *Scheduler) Hold(t *Task) {
	if t.lent {
		s.pool.recall(s.pool.lenderOf(t))
	}
}

// HoldAll is Hold for all tasks.
func (s *Scheduler) HoldAll() {
	if p := s.pool; p != nil {
		for i := range p.lenders {
			p.recall(&p.lenders[i])
		}
	}
}

// Earliest returns the index of the task that is furthest behind.
func (s *Scheduler) Earliest() int { return s.order.Winner().ID }

// Next returns the time before which nothing more can happen, or Never.
func (s *Scheduler) Next() sim.Time { return min(s.order.Winner().Time, s.events.Next()) }

// Unfinished returns the number of tasks that have not finished.
func (s *Scheduler) Unfinished() int { return s.unfinished }

// Step gives the earliest event or task its turn. If a running task may yet come before
// them, it runs tasks instead. It returns false if nothing is left to do up to limit.
func (s *Scheduler) Step(limit sim.Time) bool {
	first, eventAt := s.order.Winner(), s.events.Next()
	if min(first.Time, eventAt) > limit {
		return false
	}
	if eventAt <= first.Time {
		s.events.FireNext()
	} else if t := s.tasks[first.ID]; t.state == Running {
		s.catchUp(t)
	} else {
		s.commit(t, first.Time)
	}
	if len(s.woken) > 0 && !s.stopped {
		s.resumeWoken()
	}
	return true
}

// Stop leaves the tasks that the present step has woken as they are.
func (s *Scheduler) Stop() { s.stopped = true }

// Wake makes a blocked task begin a burst when the present step ends.
func (s *Scheduler) Wake(t *Task) {
	t.state = Woken
	s.woken = append(s.woken, t)
}

// Schedule gives a task that is not running a turn at some time, which may be Never.
func (s *Scheduler) Schedule(t *Task, at sim.Time) {
	t.state = Ready
	s.order.Set(int(t.id), at)
}

// Continue lets a task that is in no backlog go on with the burst that it is in.
func (s *Scheduler) Continue(t *Task) {
	t.state = Running
	s.enqueue(t)
}

// Finish takes a task that is not running away for good.
func (s *Scheduler) Finish(t *Task) {
	t.state = Finished
	s.unfinished--
	s.order.Set(int(t.id), sim.Never)
}

// RunSlice advances a running task that is held, on this thread.
func (s *Scheduler) RunSlice(t *Task, slice uint64) {
	if s.pool != nil {
		s.pool.remove(t)
	}
	s.advance(t, slice)
}

func (s *Scheduler) commit(t *Task, at sim.Time) {
	t.state = Blocked
	t.Work.Commit(at)
	if t.state == Blocked {
		s.order.Set(int(t.id), sim.Never)
	}
}
