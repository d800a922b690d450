package schedule

import "time"

const (
	// tendPeriod is the number of woken tasks after which the workers are looked after, if they are few.
	tendPeriod = 4
	// Scheduler.lead loses one part in leadDecay with each woken task, and is at most one in leadDivisor of a burst.
	leadDecay   = 16
	leadDivisor = 8
)

// resumeWoken gives each woken task a first slice on this thread: most bursts between
// messages are shorter than a hand-over to another. A task whose clock is ahead holds up no
// commit, so where commits are dense it can go to its own thread at once.
func (s *Scheduler) resumeWoken() {
	for _, t := range s.woken {
		t.time, t.burst = t.Work.Resume(), 0
		switch {
		case s.pool != nil && t.usualBurst < s.longBurst:
			s.advance(t, shortBurst)
		case !s.pool.available():
			s.advance(t, s.host.MaxSlice())
		case t.time > s.events.Now && s.lead < trialSlice/2:
			s.Continue(t)
		default:
			s.advance(t, max(min(s.lead, uint64(t.usualBurst)/leadDivisor), trialSlice))
		}
		s.lead -= s.lead / leadDecay
	}
	s.untended += len(s.woken)
	s.woken = s.woken[:0]
	if s.pool != nil && s.untended >= tendPeriod+len(s.pool.lenders)/2 && s.pool.work >= leastBatch {
		s.untended = 0
		s.pool.tend()
	}
}

// advance runs a task that is in no backlog on this thread.
func (s *Scheduler) advance(t *Task, slice uint64) {
	t.record(t.Work.Advance(0, slice))
	s.enqueue(t)
}

// enqueue records where a task has come to.
func (s *Scheduler) enqueue(t *Task) {
	if t.state == Running && s.pool != nil {
		s.pool.add(t)
	}
	s.order.Set(int(t.id), t.time)
}

// catchUp does something towards the progress of the task that holds up all commits.
func (s *Scheduler) catchUp(t *Task) {
	p := s.pool
	if p == nil {
		s.RunAwaited(t, s.host.MaxSlice())
		return
	}
	news := p.tend()
	if news {
		return
	}
	switch {
	case !p.available() && t.lent:
		p.recall(p.lenderOf(t))
	case !p.available() || s.unfinished == 1 && !t.lent:
		s.RunSlice(t, s.host.MaxSlice())
	case t.lent:
		s.runMeanwhile(t)
	case p.hungry:
		// The slice doubles, so that later tasks soon commit and more of them run.
		s.runShared(t, max(uint64(t.burst), trialSlice))
	case t.home != 0 && p.backlogs[0].head != nil:
		s.runShared(p.backlogs[0].head, sharedSlice)
	default:
		s.runShared(t, sharedSlice)
	}
}

// runMeanwhile runs another task while a worker has the one that is awaited, or else waits.
func (s *Scheduler) runMeanwhile(awaited *Task) {
	p, l := s.pool, s.pool.lenderOf(awaited)
	if clock := l.clockOf(awaited); clock > awaited.time {
		awaited.time = clock
		s.order.Set(int(awaited.id), clock)
		return
	}
	if t := p.next(); t != nil {
		s.runShared(t, sharedSlice)
		return
	}
	started, b := time.Now(), l.oldest()
	defer func() {
		waited := time.Since(started)
		s.parallel += waited
		s.lead = min(s.lead+uint64(waited/2), shortBurst)
	}()
	clock := b.clock.Load()
	hasNews := func() bool { return b.stage.Load() == done || b.clock.Load() != clock }
	if spin(hasNews) {
		return
	}
	tasks := l.withdraw()
	if tasks == nil {
		p.await(hasNews)
		return
	}
	for _, t := range tasks {
		t.home = 0
		p.add(t)
	}
	s.RunSlice(tasks[0], min(sharedSlice, s.host.MaxSlice()))
}

// runShared runs a slice that another thread could have run.
func (s *Scheduler) runShared(t *Task, slice uint64) {
	slice = min(slice, sharedSlice, s.host.MaxSlice())
	if slice <= shortBurst {
		s.RunSlice(t, slice)
		return
	}
	started := time.Now()
	s.pool.remove(t)
	t.home = 0
	s.advance(t, slice)
	s.parallel += time.Since(started)
}
