package semihost

import (
	"math"
	"time"
)

// epoch is what the calendar shows at virtual time zero: 1 January 2020, UTC.
const epoch = 1_577_836_800 * time.Second

const (
	clockRealtime       = 0
	clockRealtimeCoarse = 5
	lastClock           = 7
	absoluteTime        = 1
	timespecSize        = 16
)

// clockOrigin returns a clock's reading at virtual time zero.
func clockOrigin(clock uint64) time.Duration {
	if clock == clockRealtime || clock == clockRealtimeCoarse {
		return epoch
	}
	return 0
}

func (p *Process) readClock(clock, address uint64, now time.Duration) int64 {
	if clock > lastClock {
		return errInvalid
	}
	record, err := p.memory.Writable(address, timespecSize)
	if err != nil {
		return errFault
	}
	p.putTime(record, clockOrigin(clock)+now)
	return 0
}

func (p *Process) putTime(record []byte, t time.Duration) {
	p.memory.ByteOrder().PutUint64(record, uint64(t/time.Second))
	p.memory.ByteOrder().PutUint64(record[8:], uint64(t%time.Second))
}

func (p *Process) sleep(clock, flags, address uint64, now time.Duration) Result {
	record, err := p.memory.Readable(address, timespecSize)
	if err != nil {
		return Result{Value: errFault}
	}
	order := p.memory.ByteOrder()
	seconds := int64(order.Uint64(record))
	nanoseconds := time.Duration(uint32(order.Uint64(record[8:]))) // the upper half is padding
	if clock > lastClock || seconds < 0 || nanoseconds >= time.Second {
		return Result{Value: errInvalid}
	}
	span := time.Duration(min(seconds, math.MaxUint32))*time.Second + nanoseconds
	if flags&absoluteTime != 0 {
		span -= clockOrigin(clock) + now
	}
	return Result{Action: Sleep, Value: int64(max(span, 0))}
}
