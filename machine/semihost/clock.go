package semihost

import (
	"cmp"
	"math"
	"time"
)

// epoch is what the calendar shows at virtual time zero: 1 January 2020, UTC.
const epoch = 1_577_836_800 * time.Second

const (
	clockRealtime       = 0
	clockMonotonic      = 1
	clockProcess        = 2
	clockThread         = 3
	clockRealtimeCoarse = 5
	lastClock           = 7
	absoluteTime        = 1
	ticksPerSecond      = 100
	// forever is a span that never ends.
	forever = time.Duration(math.MaxInt64)
)

func clockCalls() callTable {
	return callTable{
		"clock_gettime": {private, func(p *Process, c *Call) int64 {
			reading, known := p.readClock(c, c.args[0])
			if !known {
				return errInvalid
			}
			return p.storeTime(c, c.args[1], reading, time.Nanosecond)
		}},
		"clock_getres": {private, func(p *Process, c *Call) int64 {
			if !isClock(c.args[0]) {
				return errInvalid
			}
			return p.storeTimeIfAsked(c, c.args[1], time.Nanosecond, time.Nanosecond)
		}},
		"gettimeofday": {private, func(p *Process, c *Call) int64 {
			return cmp.Or(p.storeTimeIfAsked(c, c.args[0], epoch+c.now, time.Microsecond), p.storeIfAsked(c.args[1], p.record().u32(0, 0)))
		}},
		"time": {private, func(p *Process, c *Call) int64 {
			seconds := (epoch + c.now) / time.Second
			return cmp.Or(p.storeIfAsked(c.args[0], p.record().words(uint64(seconds))), int64(seconds))
		}},
		"times": {private, func(p *Process, c *Call) int64 {
			const tick = time.Second / ticksPerSecond
			return cmp.Or(p.storeIfAsked(c.args[0], p.record().words(uint64(p.processorTime(c, nil)/tick), 0, 0, 0)), int64(c.now/tick))
		}},
		"clock_rate":      {pure, func(p *Process, _ *Call) int64 { return int64(p.layout.Clock) }},
		"epoch":           {pure, func(*Process, *Call) int64 { return int64(epoch / time.Second) }},
		"getrusage":       {private, (*Process).getUsage},
		"clock_nanosleep": {ordered, func(p *Process, c *Call) int64 { return p.sleep(c, c.args[0], c.args[1], c.args[2], c.args[3]) }},
		"nanosleep":       {ordered, func(p *Process, c *Call) int64 { return p.sleep(c, clockMonotonic, 0, c.args[0], c.args[1]) }},
	}
}

// isClock takes a negative number for the processor time of a process or a thread.
func isClock(clock uint64) bool { return int32(clock) <= lastClock }

func (p *Process) readClock(c *Call, clock uint64) (reading time.Duration, known bool) {
	const ofThread, idShift = 4, 3 // a negative number holds these, and the complement of an id
	switch number := int32(clock); {
	case number == clockThread:
		return p.processorTime(c, p.thread()), true
	case number < 0 && number&ofThread != 0:
		t := p.threadNamed(uint64(^(number >> idShift)))
		return p.processorTime(c, t), t != nil
	case number < 0 || number == clockProcess:
		return p.processorTime(c, nil), true
	}
	return clockOrigin(clock) + c.now, isClock(clock)
}

// clockOrigin returns a clock's reading at virtual time zero.
func clockOrigin(clock uint64) time.Duration {
	if clock == clockRealtime || clock == clockRealtimeCoarse {
		return epoch
	}
	return 0
}

// timeField returns the size of each half of a call's timespec or timeval.
func (c *Call) timeField() int {
	if c.wide {
		return 8
	}
	return 4
}

// storeTime stores seconds, and the rest in some unit.
func (p *Process) storeTime(c *Call, address uint64, t, unit time.Duration) int64 {
	return p.storeNumbers(address, c.timeField(), uint64(t/time.Second), uint64(t%time.Second/unit))
}

func (p *Process) storeTimeIfAsked(c *Call, address uint64, t, unit time.Duration) int64 {
	if address == 0 {
		return 0
	}
	return p.storeTime(c, address, t, unit)
}

func (p *Process) loadTime(c *Call, address uint64, unit time.Duration) (t time.Duration, failure int64) {
	size := uint64(c.timeField())
	if !p.readable(address, 2*c.timeField()) {
		return 0, errFault
	}
	seconds := p.loadNumber(address, size)
	rest := p.loadNumber(address+size, size) & p.arch.Word().Mask() // it is a long, with padding
	if seconds>>(8*size-1) != 0 || rest >= uint64(time.Second/unit) {
		return 0, errInvalid
	}
	return time.Duration(min(seconds, math.MaxUint32))*time.Second + time.Duration(rest)*unit, 0
}

// loadTimeout is loadTime for a span that a null pointer makes endless.
func (p *Process) loadTimeout(c *Call, address uint64, unit time.Duration) (t time.Duration, failure int64) {
	if address == 0 {
		return forever, 0
	}
	return p.loadTime(c, address, unit)
}

// getUsage counts all processor time as the user's, and all memory that the program holds as resident.
func (p *Process) getUsage(c *Call) int64 {
	const children, thread, fields = -1, 1, 18
	r := p.record()
	if who := int32(c.args[0]); who < children || who > thread {
		return errInvalid
	} else if who != children {
		used, _ := p.readClock(c, uint64(clockProcess+who))
		r = r.words(uint64(used/time.Second), uint64(used%time.Second/time.Microsecond), 0, 0, p.peakMemory()>>10)
	}
	return p.store(c.args[1], r.padTo(fields*p.arch.WordSize()).bytes)
}

func (p *Process) sleep(c *Call, clock, flags, request, remainder uint64) int64 {
	span, failure := p.loadTime(c, request, time.Nanosecond)
	if failure != 0 {
		return failure
	} else if !isClock(clock) {
		return errInvalid
	}
	if flags&absoluteTime != 0 {
		span, remainder = max(span-clockOrigin(clock)-c.began, 0), 0
	}
	waited := p.wait(c, span)
	if waited < span {
		return cmp.Or(p.storeTimeIfAsked(c, remainder, span-waited, time.Nanosecond), errInterrupted)
	}
	return 0
}
