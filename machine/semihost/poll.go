package semihost

import "time"

// The events of poll.
const pollIn, pollOut, pollHungUp, pollInvalid = 1, 4, 0x10, 0x20

// events finds all but a pipe ready.
func (d *description) events() uint64 {
	end, ok := d.file.(*pipeEnd)
	if !ok {
		return pollIn | pollOut
	}
	return pollIn*bit(end.side == 0 && end.Len() > 0) | pollOut*bit(end.side == 1 && !end.full()) | pollHungUp*bit(end.ends[1] == 0)
}

func (p *Process) poll(c *Call, span time.Duration) (ready int64) {
	const entrySize = 8
	if c.args[1] > maxDescriptors {
		return errInvalid
	}
	for i := range c.args[1] {
		entry := c.args[0] + i*entrySize
		number := p.loadNumber(entry, 4)
		events := pollInvalid * bit(int32(number) >= 0)
		if d := p.descriptor(number); d != nil {
			events = d.events() & (p.loadNumber(entry+4, 2) | pollHungUp)
		}
		failure := p.storeNumbers(entry+6, 2, events)
		if failure != 0 {
			return failure
		}
		ready += int64(bit(events != 0))
	}
	if ready == 0 {
		waited := p.waitOnPipes(c, span)
		if waited < span {
			return errInterrupted
		}
	}
	return ready
}

// selectReady serves the forms of select, whose timeout counts in a unit beside seconds.
func (p *Process) selectReady(c *Call, unit time.Duration) (ready int64) {
	if int32(c.args[0]) < 0 {
		return errInvalid
	}
	span, failure := p.loadTimeout(c, c.args[4], unit)
	if failure != 0 {
		return failure
	}
	count, wordBits := min(uint64(int32(c.args[0])), maxDescriptors), 8*uint64(p.arch.WordSize())
	words := (count + wordBits - 1) / wordBits
	var found [3][]uint64
	for set, wanted := range [...]uint64{pollIn | pollHungUp, pollOut, 0} {
		address := c.args[1+set]
		if address == 0 || words == 0 {
			continue
		} else if _, err := p.memory.Writable(address, words*wordBits/8); err != nil {
			return errFault
		}
		found[set] = make([]uint64, words)
		for number := range count {
			if p.loadWord(address, int(number/wordBits))>>(number%wordBits)&1 == 0 {
				continue
			}
			d := p.descriptor(number)
			if d == nil {
				return errBadFile
			} else if d.events()&wanted != 0 {
				found[set][number/wordBits] |= 1 << (number % wordBits)
				ready++
			}
		}
	}
	interrupted := ready == 0 && p.waitOut(c, span, unit)
	if interrupted || c.blocks {
		return errInterrupted
	}
	for set, members := range found {
		p.storeNumbers(c.args[1+set], p.arch.WordSize(), members...)
	}
	return ready
}

// waitOut waits for select, and leaves the rest of the time in its timeout.
func (p *Process) waitOut(c *Call, span, unit time.Duration) (interrupted bool) {
	rest := span - p.waitOnPipes(c, span)
	if c.args[4] != 0 && !c.blocks {
		p.storeNumbers(c.args[4], c.timeField(), uint64(rest/time.Second), uint64(rest%time.Second/unit))
	}
	return rest > 0
}
