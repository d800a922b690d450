package semihost

import (
	"cmp"
	"math"
	"time"
)

// The operations of futex, and its options.
const (
	futexWait = iota
	futexWake
	_
	futexRequeue
	futexCompareRequeue
	futexWakeOperation
	futexLock
	futexUnlock
	futexTryLock
	futexWaitBits
	futexWakeBits
	futexLockAnyClock = 13

	futexPrivate  = 0x80
	futexRealTime = 0x100
	anyBits       = math.MaxUint32
)

// The fields of a word that holds its owner: that of a robust mutex, or of one that inherits priority.
const (
	ownerID    = 1<<30 - 1
	ownerDied  = 1 << 30
	hasWaiters = 1 << 31
)

func (p *Process) futex(c *Call) int64 {
	address, operation := c.args[0], uint32(c.args[1])&^(futexPrivate|futexRealTime)
	value, second, bits := uint32(c.args[2]), c.args[4], uint64(uint32(c.args[5]))
	if w := p.thread().wait; w != nil && w.woken {
		return 0
	} else if address%4 != 0 || bits == 0 && (operation == futexWaitBits || operation == futexWakeBits) {
		return errInvalid
	}
	switch operation {
	case futexWait:
		return p.waitWhile(c, value, anyBits, c.began)
	case futexWaitBits:
		return p.waitWhile(c, value, bits, -futexOrigin(c))
	case futexWake:
		return p.wakeFutex(address, max(int32(value), 1), anyBits)
	case futexWakeBits:
		return p.wakeFutex(address, max(int32(value), 1), bits)
	case futexRequeue, futexCompareRequeue:
		if operation == futexCompareRequeue && p.loadNumber(address, 4) != bits {
			return errAgain
		}
		return p.requeue(address, second, int32(value), int32(c.args[3]))
	case futexWakeOperation:
		return p.changeAndWake(c)
	case futexLock:
		return p.lockOwned(c, true, -epoch)
	case futexLockAnyClock:
		return p.lockOwned(c, true, -futexOrigin(c))
	case futexTryLock:
		return p.lockOwned(c, false, 0)
	case futexUnlock:
		return p.unlockOwned(address)
	}
	return notImplemented(p, c)
}

func futexOrigin(c *Call) time.Duration {
	if c.args[1]&futexRealTime != 0 {
		return epoch
	}
	return 0
}

// waitWhile waits if the call's word holds a value. Its time-out counts from some virtual time.
func (p *Process) waitWhile(c *Call, value uint32, bits uint64, from time.Duration) int64 {
	switch address := c.args[0]; {
	case p.thread().wait != nil: // once it is in the queue, the word no longer matters
	case !p.readable(address, 4):
		return errFault
	case uint32(p.loadNumber(address, 4)) != value:
		return errAgain
	}
	return p.queueUp(c, bits, from)
}

func (p *Process) queueUp(c *Call, bits uint64, from time.Duration) int64 {
	if p.group == nil && !c.committed {
		return needsCommit
	}
	span, failure := p.loadTimeout(c, c.args[3], time.Nanosecond)
	if failure != 0 {
		return failure
	}
	c.restarts = span == forever
	if span != forever {
		span = max(from+span-c.began, 0)
	}
	t := p.thread()
	queued := t.wait != nil
	waited := p.wait(c, span)
	if c.blocks && !queued {
		t.wait.bits = bits
		p.group.futexes.add(c.args[0], t)
	} else if !c.blocks && queued {
		p.dequeue(t.wait.futex, 1, func(other *thread) bool { return other == t })
	}
	if waited < span {
		return errInterrupted
	}
	return errTimedOut
}

// dequeue takes up to count of the threads that wait at an address, in order. The list lasts until the next call.
func (p *Process) dequeue(address uint64, count int32, chosen func(*thread) bool) []*thread {
	if p.group == nil {
		return nil
	}
	return p.group.futexes.take(address, int(count), chosen)
}

func anyThread(*thread) bool { return true }

func (p *Process) wakeFutex(address uint64, count int32, bits uint64) int64 {
	woken := p.dequeue(address, count, func(t *thread) bool { return t.wait.bits&bits != 0 })
	for _, t := range woken {
		p.wakeWaiter(t)
	}
	return int64(len(woken))
}

func (p *Process) wakeWaiter(t *thread) {
	t.wait.woken = true
	p.group.Wake(t.scheduled)
}

func (p *Process) requeue(from, to uint64, wakes, moves int32) int64 {
	if to%4 != 0 || wakes < 0 || moves < 0 {
		return errInvalid
	}
	woken, moved := p.wakeFutex(from, wakes, anyBits), p.dequeue(from, moves, anyThread)
	for _, t := range moved {
		p.group.futexes.add(to, t)
	}
	return woken + int64(len(moved))
}

// changeAndWake serves FUTEX_WAKE_OP, whose last argument has an operation, a comparison, and 12 bits for each.
func (p *Process) changeAndWake(c *Call) int64 {
	const shifts = 1 << 31
	second, code := c.args[4], uint32(c.args[5])
	old, operand, bound := int32(p.loadNumber(second, 4)), int32(code<<8)>>20, int32(code<<20)>>20
	if code&shifts != 0 {
		operand = 1 << (operand & 31)
	}
	results := []int32{operand, old + operand, old | operand, old &^ operand, old ^ operand}
	holds := []bool{old == bound, old != bound, old < bound, old <= bound, old > bound, old >= bound}
	operation, comparison := int(code>>28&7), int(code>>24&15)
	if second%4 != 0 {
		return errInvalid
	} else if operation >= len(results) || comparison >= len(holds) {
		return errNoSystemCall
	}
	failure := p.storeNumbers(second, 4, uint64(results[operation]))
	if failure != 0 {
		return failure
	}
	woken := p.wakeFutex(c.args[0], max(int32(c.args[2]), 1), anyBits)
	if holds[comparison] {
		woken += p.wakeFutex(second, max(int32(c.args[3]), 1), anyBits)
	}
	return woken
}

// lockOwned takes a mutex that inherits priority. As all threads have the same, there is nothing to inherit.
func (p *Process) lockOwned(c *Call, waits bool, from time.Duration) int64 {
	t, address := p.thread(), c.args[0]
	word := p.loadNumber(address, 4)
	switch owner := word & ownerID; {
	case owner == 0:
		return p.storeNumbers(address, 4, word&ownerDied|uint64(p.idOf(t)))
	case owner == uint64(p.idOf(t)):
		return errDeadlock
	case !waits:
		return errAgain
	case p.threadNamed(owner) == nil:
		return errNoProcess
	}
	result := cmp.Or(p.storeNumbers(address, 4, word|hasWaiters), p.queueUp(c, anyBits, from))
	if result == errInterrupted { // no signal ends this wait
		c.restart()
		return noAnswer
	}
	return result
}

func (p *Process) unlockOwned(address uint64) int64 {
	if p.loadNumber(address, 4)&ownerID != uint64(p.idOf(p.thread())) {
		return errPermission
	}
	return p.handOver(address, 0)
}

// handOver makes the first thread that waits for a mutex its owner, if there is one, and sets some flags.
func (p *Process) handOver(address, flags uint64) int64 {
	for _, t := range p.dequeue(address, 1, anyThread) {
		flags |= hasWaiters | uint64(p.idOf(t))
		p.wakeWaiter(t)
	}
	return p.storeNumbers(address, 4, flags)
}

// abandonMutexes marks the robust ones that an exiting thread holds, and passes them on.
func (p *Process) abandonMutexes(t *thread) {
	const longestList, inheritsBit = 2048, 1
	head := t.robustList
	offset, pending := p.loadWord(head, 1), p.loadWord(head, 2)
	abandon := func(entry uint64) {
		address := entry&^inheritsBit + offset
		switch word := p.loadNumber(address, 4); {
		case word&ownerID != uint64(p.idOf(t)):
		case entry&inheritsBit != 0:
			p.handOver(address, ownerDied)
		default:
			p.storeNumbers(address, 4, word&hasWaiters|ownerDied)
			p.wakeFutex(address, 1, anyBits)
		}
	}
	entry := p.loadWord(head, 0)
	for i := 0; i < longestList && entry != 0 && entry != head; i++ {
		abandon(entry)
		entry = p.loadWord(entry&^inheritsBit, 0)
	}
	if pending != 0 {
		abandon(pending)
	}
}
