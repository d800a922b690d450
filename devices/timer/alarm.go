package timer

import "github.com/coremesh/coremesh/machine"

// alarm rings once, at a time that may move. Putting it off posts no event, so a watchdog
// that is fed for ever takes no memory.
type alarm struct {
	machine *machine.Machine
	ring    func()
	// due and posted, the time of the earliest event that is known to come, may be machine.Never.
	due, posted machine.Time
}

func newAlarm(m *machine.Machine, ring func()) *alarm {
	return &alarm{m, ring, machine.Never, machine.Never}
}

// set rings at once for a time that has come.
func (a *alarm) set(due machine.Time) {
	switch a.due = due; {
	case due <= a.machine.Now():
		a.due = machine.Never
		a.ring()
	case due < a.posted:
		a.posted = due
		a.machine.Post(due, a)
	}
}

// Fire implements machine.Event.
func (a *alarm) Fire(now machine.Time) {
	if now == a.posted {
		a.posted = machine.Never
		a.set(a.due)
	}
}
