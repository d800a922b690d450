package thumb

// sysTickTimer counts the core's cycles down, and takes its reload value on the cycle after 0.
type sysTickTimer struct {
	// value is the count as of the cycle since.
	since         uint64
	value, reload uint32
	// counted says that it has come to 0 since this was last read.
	enabled, interrupts, counted bool
}

// nextZero returns the cycle at which it next comes to 0, or 0 for never.
func (t *sysTickTimer) nextZero() uint64 {
	switch {
	case !t.enabled || t.value == 0 && t.reload == 0:
		return 0
	case t.value == 0:
		return t.since + uint64(t.reload) + 1
	}
	return t.since + uint64(t.value)
}

// advance reports whether it has come to 0 on the way to a cycle.
func (t *sysTickTimer) advance(now uint64) (expired bool) {
	zero, period := t.nextZero(), uint64(t.reload)+1
	expired = zero != 0 && zero <= now
	switch {
	case expired:
		t.value, t.counted = uint32((period-(now-zero)%period)%period), true
	case zero != 0 && now > t.since:
		t.value = uint32(zero - now)
	}
	t.since = now
	return expired
}

func (c core) runTimer() {
	expired := c.timer.advance(c.Cycles)
	if expired && c.timer.interrupts {
		c.pending.put(sysTick, true)
	}
}
