package threads

import (
	"cmp"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Start adds a thread with some registers, and the affinity of the loaded one.
func (c *Cluster) Start(registers *cpu.State) *Thread {
	registers.Cycles = c.now
	t := &Thread{Number: len(c.all), Started: c.now, saved: registers, core: c.loaded.core, affinity: c.loaded.affinity, leftAt: c.now}
	c.all = append(c.all, t)
	c.place(t, c.now+c.draw(startLatency))
	return t
}

// Block takes the loaded thread off its core, until it is woken or some cycle has come.
func (c *Cluster) Block(timeOut uint64) {
	t := c.loaded
	c.leave(t)
	t.status, t.notBefore = Blocked, timeOut
	if timeOut != Never {
		c.sleepers = slices.Insert(c.sleepers, c.firstSleeperBy(timeOut), t)
	}
}

// firstSleeperBy returns the index of the first thread in sleepers that times out at or before a cycle.
func (c *Cluster) firstSleeperBy(cycle uint64) int {
	index, _ := slices.BinarySearchFunc(c.sleepers, cycle, func(t *Thread, cycle uint64) int { return cmp.Compare(cycle, t.notBefore) })
	return index
}

// Exit takes the loaded thread away for good.
func (c *Cluster) Exit() {
	c.leave(c.loaded)
	c.loaded.status = Exited
}

// Wake lets a thread go on soon, if it is blocked.
func (c *Cluster) Wake(t *Thread) { c.WakeAt(t, c.now+c.draw(wakeLatency)) }

// WakeAt lets it go on from some cycle, or from where it has blocked if that is later.
func (c *Cluster) WakeAt(t *Thread, at uint64) {
	if t.status != Blocked {
		return
	}
	if t.notBefore != Never {
		first := c.firstSleeperBy(t.notBefore)
		index := first + slices.Index(c.sleepers[first:], t)
		c.sleepers = slices.Delete(c.sleepers, index, index+1)
	}
	c.place(t, max(at, t.leftAt))
}

// Yield ends the loaded thread's time slice.
func (c *Cluster) Yield() { c.cores[c.loaded.core].sliceEnd = 0 }

// SetAffinity confines a thread to some of the cores. If it has another, it moves before its next turn.
func (c *Cluster) SetAffinity(t *Thread, cores CoreSet) {
	t.affinity = cores
	switch t.status {
	case Running:
		if !cores.Has(t.core) {
			c.cores[t.core].sliceEnd = 0
		}
	case Ready:
		c.unqueue(slices.Index(c.ready, t))
		c.place(t, max(t.notBefore, c.now))
	}
}

// rotate puts a thread whose time slice is over behind those that wait for its core.
func (c *Cluster) rotate(t *Thread) {
	c.leave(t)
	c.place(t, t.leftAt)
}

// place gives a thread an idle core from some cycle, if possible the one that it had, or else queues it.
func (c *Cluster) place(t *Thread, at uint64) {
	t.notBefore = at
	for step := range c.cores {
		if core := (t.core + step) % len(c.cores); c.cores[core].thread == nil && t.affinity.Has(core) {
			c.assign(t, core)
			return
		}
	}
	t.status, c.ready = Ready, append(c.ready, t)
}

func (c *Cluster) assign(t *Thread, core int) {
	t.status, t.core, t.notBefore = Running, core, max(t.notBefore, c.cores[core].freeAt)
	t.offCore, t.waitedUntil = t.offCore+t.notBefore-t.leftAt, t.notBefore
	c.cores[core].thread, c.cores[core].sliceEnd = t, t.notBefore+c.draw(timeSlice)
	c.enter(t)
}

// leave hands a thread's core to the first that waits for it.
func (c *Cluster) leave(t *Thread) {
	t.leftAt = c.due(t)
	c.cores[t.core] = core{freeAt: t.leftAt}
	c.order.Set(t.core, Never)
	if index := slices.IndexFunc(c.ready, func(next *Thread) bool { return next.affinity.Has(t.core) }); index >= 0 {
		c.assign(c.unqueue(index), t.core)
	}
}

func (c *Cluster) unqueue(index int) *Thread {
	t := c.ready[index]
	copy(c.ready[1:], c.ready[:index]) // it is nearly always the first
	c.ready = c.ready[1:]
	return t
}
