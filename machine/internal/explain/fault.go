package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/memory"
	"github.com/coremesh/coremesh/machine/internal/meter"
	"github.com/coremesh/coremesh/machine/semihost/addrspace"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Fault reports on a core that has stopped at something that it cannot do.
func Fault(c *core.Core) string {
	if c.State.Exit.Reason == cpu.BadFetch {
		return Name(c) + " " + wildJump(c)
	}
	what, cure := cause(c)
	if cure != "" {
		cure = ": " + cure
	}
	place, _ := UserFrame(c)
	return fmt.Sprintf("%s %s in %s%s%s", Name(c), what, Whereabouts(c), cure, Callers(c, place))
}

func cause(c *core.Core) (what, cure string) {
	if c.OverflowedStack() {
		return stackOverflow(c)
	}
	switch exit := &c.State.Exit; exit.Reason {
	case cpu.Access:
		return badAccess(c)
	case cpu.StackOverflow:
		return stackOverflow(c)
	case cpu.Protected:
		return protectedAccess(c), ""
	case cpu.Misaligned:
		if c.Group.Firmware {
			return fmt.Sprintf("used the misaligned address %#x", exit.Address), "this instruction needs an aligned one"
		}
		return fmt.Sprintf("made an atomic access to the misaligned address %#x", exit.Address), ""
	case cpu.Breakpoint:
		return "hit a trap", "the compiler puts one for __builtin_trap, and where it sees a null pointer used or a division by zero, or finds a stack overflow"
	case cpu.Arithmetic:
		return "divided by zero, or overflowed in an instruction that traps", ""
	case cpu.SystemCall:
		return systemCall(c, c.State.Reg[c.Group.Arch.Syscall.Number]), "firmware needs a trap handler for that; a program for Linux needs no flash or RAM listed"
	case cpu.Marker:
		return badMarker(c)
	}
	return illegalInstruction(c)
}

func illegalInstruction(c *core.Core) (what, cure string) {
	pc, arch := c.State.PC, c.Group.Arch
	if pc&arch.CodeTag != 0 { // a jump takes the tag off by inverting it
		name, flags := arch.Unsupported(nil)
		return fmt.Sprintf("came to %s at %#x", name, arch.CodeAddress(pc)), "it is not implemented, so compile with " + flags
	}
	code := c.Memory.From(pc)
	text, _ := arch.Disassemble(code, pc)
	if arch.Unsupported != nil {
		name, flags := arch.Unsupported(code)
		text = cmp.Or(name, text)
		if flags != "" {
			cure = "it is not implemented, so compile with " + flags
		}
	}
	return fmt.Sprintf("met an illegal instruction (%s at %#x)", text, pc), cure
}

func stackOverflow(c *core.Core) (what, cure string) {
	cure = "recurse less deeply, or take large arrays from malloc"
	stack, first := c.Process.ThreadStack()
	if m, _ := c.Process.Space().At(stack.Start); !first && m.Stack != nil && m.Stack.Cut {
		cure = "raise --mem, which has no room for so many whole stacks, " + cure
	} else if !first {
		cure = "raise OMP_STACKSIZE or the size in the thread's attributes, " + cure
	} else if c.Group.StackIsCut {
		cure = "raise --mem or cores.stack, " + cure
	}
	return fmt.Sprintf("had a stack overflow (the stack has %s)", sim.Size(stack.Size()).Rounded()), cure
}

// Shortage tells of an allocation that has failed for lack of RAM, if one has.
func Shortage(c *core.Core) string {
	size := c.Process.Space().Refused()
	if size == 0 {
		return ""
	}
	return fmt.Sprintf("rank %d was refused %s more memory, as its RAM is %s: raise --mem", c.ID, sim.Size(size).Rounded(), sim.Size(cmp.Or(c.Group.RAM, c.Group.Size)).Rounded())
}

func badAccess(c *core.Core) (what, cure string) {
	exit := &c.State.Exit
	verb := "read"
	if exit.Kind != cpu.Load && exit.Kind != cpu.LoadReserved {
		verb = "wrote to"
	}
	if c.Process.Space().Refused() > 0 {
		cure = "malloc has returned NULL for lack of RAM, so try a larger --mem"
	}
	if target, ok := c.AliasedBit(); ok {
		return fmt.Sprintf("%s address %#x, the bit-band alias of %#x, which %v,", verb, exit.Address, target.Address,
			c.Memory.Refusal(target.Address, uint64(exit.Size))), cure
	}
	return fmt.Sprintf("%s address %#x, which %v,", verb, exit.Address, c.Memory.Refusal(exit.Address, uint64(exit.Size))), cure
}

func protectedAccess(c *core.Core) string {
	address, space := c.State.Exit.Address, c.Process.Space()
	switch at := (cpu.Range{Start: address, End: address + 1}); {
	case space.HasHole(at):
		return fmt.Sprintf("used address %#x, which is not mapped,", address)
	case space.Allows(at, addrspace.Read):
		return fmt.Sprintf("wrote to address %#x, which the program has made read-only,", address)
	}
	return fmt.Sprintf("used address %#x, which the program has protected,", address)
}

// wildJump tells where a wild jump came from, as far as the registers and the stack do.
func wildJump(c *core.Core) string {
	thread, info := c.Thread(), c.Group.DebugInfo()
	thread.PC = c.Group.Arch.CodeAddress(thread.PC)
	target := fmt.Sprintf("%#x, which is not code", thread.PC)
	if thread.PC < memory.NullZone && thread.PC < c.Group.Readable.Start {
		target = fmt.Sprintf("%#x, a null pointer", thread.PC)
	}
	link := thread.Registers[c.Group.Arch.ReturnAddress]
	// A return either goes through the link register or, as ARM's pop does, leaves it as it is.
	switch smash, called := info.Smash(thread), info.FollowsCall(link); {
	case link&^1 == thread.PC&^1 && link != 0, len(smash.Suspects) > 0 && (!called || thread.PC != 0):
		return fmt.Sprintf("returned to %s%s: a write past a local array may have smashed the stack%s", target, listSuspects(smash.Suspects), listCalls(smash.Callers))
	case called:
		thread.PC = c.Group.Arch.CallSite(link)
		place, _ := info.UserFrame(thread)
		return fmt.Sprintf("jumped to %s; its last call was in %s%s", target, info.Whereabouts(thread), callersOn(info, thread, place))
	default:
		return "jumped to " + target + listCalls(smash.Callers)
	}
}

func listSuspects(suspects []debuginfo.Location) string {
	const shown = 3
	if len(suspects) == 0 || len(suspects) > shown {
		return ""
	}
	var places []string
	for _, place := range suspects {
		places = append(places, place.String())
	}
	return ", by all signs from " + strings.Join(places, " or ")
}

func badMarker(c *core.Core) (what, cure string) {
	if _, ok := c.Memory.Text(c.State.Exit.Value, meter.MaxName+1); ok {
		return fmt.Sprintf("named more than %d regions", meter.MaxRegions), "use fewer names"
	}
	return fmt.Sprintf("gave a region the name at %#x", c.State.Exit.Value),
		fmt.Sprintf("pass a string of at most %d bytes", meter.MaxName)
}
