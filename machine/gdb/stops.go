package gdb

import (
	"fmt"
	"strings"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// signal is one of GDB's own numbers, which are not the host's.
type signal uint8

const (
	signalInterrupt  signal = 2
	signalIllegal    signal = 4
	signalTrap       signal = 5
	signalAbort      signal = 6
	signalArithmetic signal = 8
	signalBus        signal = 10
	signalSegment    signal = 11
	signalAlarm      signal = 14
	signalStop       signal = 17
	signalTimeLimit  signal = 24
)

// report is a stop as the client hears of it.
type report struct {
	cause  machine.Stop
	core   thread
	signal signal
	// reason is empty, or a name and a value that ends with a semicolon.
	reason string
}

// announce answers the packet that has resumed the machine.
func (s *session) announce(stop machine.Stop) {
	c := thread{stop.Core, stop.Thread}
	r := &report{cause: stop, core: c, signal: signalTrap}
	switch stop.Reason {
	case machine.AtBreakpoint:
		if state := s.state(c); !s.breaksAt(c, state.PC) {
			s.inSlot[c] = state.Instructions
		}
		if s.reportsBreakpoints {
			r.reason = "swbreak:;"
		}
	case machine.AtWatchpoint, machine.AfterTransfer:
		r.reason = watchReason(stop)
		s.warnOfPrivateCopies(stop)
	case machine.OnInterrupt:
		r.signal = signalInterrupt
	case machine.FocusBlocked:
		r.signal = signalAlarm
	case machine.FocusFinished:
		s.print(fmt.Sprintf("coremesh: %v has finished\n", c))
		r.signal = signalStop
	}
	s.sendStop(r)
}

func watchReason(stop machine.Stop) string {
	name := "watch"
	if w := stop.Watchpoint; w.Loads && w.Stores {
		name = "awatch"
	} else if w.Loads {
		name = "rwatch"
	}
	return fmt.Sprintf("%s:%x;", name, stop.Watchpoint.Start)
}

// warnOfPrivateCopies speaks up once GDB is about to compare one rank's variable with another's.
func (s *session) warnOfPrivateCopies(stop machine.Stop) {
	first, seen := s.firstWatched[stop.Watchpoint.Start]
	if !seen {
		s.firstWatched[stop.Watchpoint.Start] = stop.Core
	} else if first != nil && first != stop.Core && !s.probe.IsShared(stop.Watchpoint.Start) {
		s.print(fmt.Sprintf("coremesh: ranks %d and %d each have their own copy of the watched memory, but GDB keeps one old value. "+
			"To watch one rank, use `monitor ranks %[2]d`.\n", first.ID(), stop.Core.ID()))
		s.firstWatched[stop.Watchpoint.Start] = nil
	}
}

// announceEnd shows why the run cannot go on.
func (s *session) announceEnd(result *machine.Result, culprit *machine.Core) {
	s.print("coremesh: " + result.Report + "\n")
	if !s.shown[culprit.ID()] {
		s.print(fmt.Sprintf("coremesh: rank %d runs another program; to debug that, run with --gdb-rank %[1]d\n", culprit.ID()))
	}
	r := &report{core: s.latestOf(culprit), signal: signalAbort}
	switch result.Outcome {
	case machine.OutcomeOK:
		r.signal = signalTrap
	case machine.OutcomeDeadlock:
		r.signal = signalStop
	case machine.OutcomeLimit:
		r.signal = signalTimeLimit
	case machine.OutcomeFault:
		r.signal = s.faultSignal(r.core)
	}
	s.sendStop(r)
}

func (s *session) faultSignal(c thread) signal {
	switch exit := s.state(c).Exit; {
	case exit.Reason == cpu.BadFetch, exit.Reason == cpu.StackOverflow, exit.Reason == cpu.Protected, exit.Reason == cpu.Access && !s.probe.IsMapped(exit.Address):
		return signalSegment
	case exit.Reason == cpu.Illegal:
		return signalIllegal
	case exit.Reason == cpu.Misaligned:
		return signalBus
	case exit.Reason == cpu.Arithmetic:
		return signalArithmetic
	}
	return signalAbort
}

// sendStop names a thread that the client knows, and has resumed.
func (s *session) sendStop(r *report) {
	if s.resume.Alone {
		r.core = thread{s.resume.Focus, s.resume.Thread}
	} else if !s.shown[r.core.ID()] {
		r.core = s.selected
	}
	s.stop, s.selected = r, r.core
	s.send(s.stopReply())
}

// stopReply carries the pointers among the registers, which spares the client a request.
func (s *session) stopReply() string {
	var reply strings.Builder
	fmt.Fprintf(&reply, "T%02xthread:%s;%s", uint8(s.stop.signal), s.idOf(s.stop.core), s.stop.reason)
	for number, r := range s.registers {
		if r.Type == translate.CodePointer || r.Type == translate.DataPointer {
			fmt.Fprintf(&reply, "%02x:%s;", number, s.spellRegister(s.stop.core, r))
		}
	}
	return reply.String()
}
