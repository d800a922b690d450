package gdb

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// target is the part of the machine that a client sees.
type target struct {
	probe *machine.Probe
	path  string
	arch  *translate.Arch
	view  translate.DebugView
	// registers are in the order of their numbers in the protocol.
	registers []translate.DebugRegister
	cores     []*machine.Core
	// shown tells, by rank, which cores those are.
	shown []bool
}

func newTarget(probe *machine.Probe, rank int) *target {
	m := probe.Machine()
	arch := m.Core(rank).Arch()
	t := &target{probe: probe, path: probe.Program(m.Core(rank)), arch: arch, view: arch.DebugView(), shown: make([]bool, m.Cores())}
	t.registers = t.view.Registers()
	for id := range t.shown {
		if c := m.Core(id); probe.Program(c) == t.path {
			t.cores, t.shown[id] = append(t.cores, c), true
		}
	}
	return t
}

// thread is one of a rank's. The zero thread is none.
type thread struct {
	*machine.Core
	number int
}

// idOf counts from 1, since the protocol takes 0 for any thread. The ranks' first threads come first.
func (t *target) idOf(c thread) string {
	return strconv.FormatInt(int64(c.number)*int64(len(t.shown))+int64(c.ID())+1, 16)
}

// thread returns the one with an id, unless it has exited.
func (t *target) thread(id string) (found thread, exists bool) {
	serial, err := strconv.ParseUint(id, 16, 63)
	rank, number := (serial-1)%uint64(len(t.shown)), (serial-1)/uint64(len(t.shown))
	if err != nil || serial == 0 || !t.shown[rank] {
		return found, false
	}
	c := t.probe.Machine().Core(int(rank))
	all, _ := t.probe.Threads(c)
	if !slices.ContainsFunc(all, func(other machine.Thread) bool { return uint64(other.Number) == number }) {
		return found, false
	}
	return thread{c, int(number)}, true
}

// latestOf returns the thread of a rank that has run last.
func (t *target) latestOf(c *machine.Core) thread {
	_, number := t.probe.Threads(c)
	return thread{c, number}
}

func (t *target) eachThread(yield func(thread, machine.Thread) bool) {
	for _, c := range t.cores {
		all, _ := t.probe.Threads(c)
		for _, view := range all {
			if !yield(thread{c, view.Number}, view) {
				return
			}
		}
	}
}

func (t *target) state(c thread) *cpu.State { return t.probe.StateOf(c.Core, c.number) }

func (c thread) String() string {
	return trace.Thread{Core: int32(c.ID()), Number: int32(c.number)}.String()
}

// description returns target.xml. With no operating system, GDB leaves single steps to the server,
// but does not ask for thread-local variables.
func (t *target) description() string {
	system := "none"
	if t.view.ThreadPointer != "" && t.probe.HasThreadLocals(t.cores[0]) {
		system = "GNU/Linux"
	}
	var xml strings.Builder
	fmt.Fprintf(&xml, `<?xml version="1.0"?><target version="1.0"><architecture>%s</architecture><osabi>%s</osabi>`, t.view.Architecture, system)
	for _, feature := range t.view.Features {
		fmt.Fprintf(&xml, `<feature name="%s">`, feature.Name)
		for _, r := range feature.Registers {
			fmt.Fprintf(&xml, `<reg name="%s" bitsize="%d" type="%s"/>`, r.Name, 8*r.Size, r.Type)
		}
		xml.WriteString("</feature>")
	}
	return xml.String() + "</target>"
}

func (t *target) threadList() string {
	var xml strings.Builder
	xml.WriteString("<threads>")
	for c, view := range t.eachThread {
		name, state := c.String(), ""
		if view.Name != "" {
			name += ": " + html.EscapeString(strings.Map(plainRune, view.Name))
		}
		if c.Finished() {
			state = "finished"
		} else if view.Waits {
			state = "waiting"
		}
		fmt.Fprintf(&xml, `<thread id="%s" name="%s">%s</thread>`, t.idOf(c), name, state)
	}
	return xml.String() + "</threads>"
}

// plainRune replaces what XML forbids, or the protocol would have to escape.
func plainRune(r rune) rune {
	if !unicode.IsPrint(r) || strings.ContainsRune("$#}*'\"", r) {
		return '_'
	}
	return r
}

// unitStart returns the transfer in whose delay slot an address lies, or else the address.
func (t *target) unitStart(address uint64) uint64 {
	slot := t.arch.DelaySlot
	code := t.probe.Read(t.cores[0], address-slot, make([]byte, 2*slot))
	if len(code) == 0 {
		return address
	}
	builder := ir.NewBuilder(t.arch.Word(), cpu.UnitCosts())
	if t.arch.Block(builder, code, address-slot, translate.OneUnit).Edges[ir.Next].PC > address {
		return address - slot
	}
	return address
}
