package debuginfo

import (
	"debug/elf"
	"math"
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
)

// Nothing records which function has returned to a wild address, since that would cost every run. But its
// frame still lies below the stack pointer, and the registers that it has restored still match it.

// Smash is what is left of a stack whose return address has been overwritten.
type Smash struct {
	// Suspects are the user's functions that may have returned, each at the line of a local array.
	Suspects []Location
	Callers  []Call
}

// suspect is a function whose frame fits.
type suspect struct {
	place Location
	// site is its call by the nearest caller that is known, or 0.
	site     uint64
	evidence int
}

// Smash explains a thread whose PC is the wild address. It has no suspects if no return can have led there.
func (info *Info) Smash(thread Thread) (smash Smash) {
	above := info.innermost(thread)
	intact := info.scan(&above, thread.Memory)
	caller := info.main
	if intact {
		if call := info.callBefore(above.address + info.arch.DelaySlot + 1); call.End.Kind == ir.Jump && info.isUsersFunction(call.Edges[ir.Taken].PC) {
			caller = info.symbolAt(call.Edges[ir.Taken].PC | info.arch.CodeTag)
		}
	}
	likeliest := info.likeliestSuspects(thread, info.directCalls(caller))
	for _, s := range likeliest {
		smash.Suspects = append(smash.Suspects, s.place)
	}
	if len(likeliest) == 1 && likeliest[0].site != 0 {
		smash.Callers = slices.Collect(info.usersCalls(slices.Values([]Call{{Location: Location{Address: likeliest[0].site}}})))
	}
	if intact {
		rest := slices.Collect(info.usersCalls(info.climb(above, thread.Memory)))
		if len(rest) > 0 && smash.Callers == nil {
			rest[0].AfterGap = true
		}
		smash.Callers = append(smash.Callers, rest...)
	}
	return smash
}

func (info *Info) isUsersFunction(start uint64) bool {
	locations := info.locate(start)
	return info.isUsers(locations[len(locations)-1])
}

func (info *Info) likeliestSuspects(thread Thread, sites map[uint64]uint64) (likeliest []suspect) {
	top := thread.Registers[info.arch.Stack]
	for _, function := range slices.SortedStableFunc(slices.Values(info.functions.values), byFamiliarity) {
		start := info.arch.CodeAddress(function.Value)
		if !info.isUsersFunction(start) {
			continue
		}
		rules := info.fullestRules(*function)
		if !info.hasRestored(thread, rules) {
			continue
		}
		locations := info.locate(start)
		s := suspect{place: locations[len(locations)-1], site: sites[start]}
		arrays := info.localArrays(start)
		overrun := info.overrunStart(thread, top+uint64(rules.savedAt[rules.returnColumn]))
		fitting := slices.IndexFunc(arrays, func(a localArray) bool { return a.distance != 0 && top+uint64(a.distance) == overrun })
		for _, holds := range []bool{len(arrays) > 0, fitting >= 0, s.site != 0} {
			s.evidence = 2*s.evidence + int(ir.Bit(holds))
		}
		if len(arrays) > 0 {
			s.place.Line = arrays[max(fitting, 0)].line
		}
		if len(likeliest) == 0 || s.evidence > likeliest[0].evidence {
			likeliest = []suspect{s}
		} else if s.evidence == likeliest[0].evidence && !slices.Contains(likeliest, s) {
			likeliest = append(likeliest, s)
		}
	}
	return likeliest
}

// fullestRules returns those of a function's body, with all its registers saved.
func (u *Unwinder) fullestRules(function elf.Symbol) (fullest frameRules) {
	u.lock.Lock()
	defer u.lock.Unlock()
	most := 0
	for _, change := range u.newSweep(function).rulesUpTo(math.MaxUint64) {
		rules, known := u.rulesAt(change.start)
		saved := 0
		for _, distance := range rules.savedAt {
			saved += int(ir.Bit(distance != 0))
		}
		if known && saved > most {
			fullest, most = rules, saved
		}
	}
	return fullest
}

// hasRestored reports whether the thread is as a return from a frame would leave it.
func (u *Unwinder) hasRestored(thread Thread, rules frameRules) bool {
	mask := u.arch.Word().Mask()
	for column, distance := range rules.savedAt {
		want, ignored := thread.Registers[column], uint64(0)
		if uint64(column) == rules.returnColumn {
			want, ignored = thread.PC, 1
		}
		if word, _ := u.word(thread.Memory, thread.Registers[u.arch.Stack]+uint64(distance)); distance != 0 && (word^want)&mask&^ignored != 0 {
			return false
		}
	}
	return rules.savedAt[rules.returnColumn] != 0
}

// overrunStart follows what has overwritten a return address down the stack, as long as it is text, or
// numbers with a constant step.
func (u *Unwinder) overrunStart(thread Thread, slot uint64) uint64 {
	const unit, longest = 4, 1 << 20
	at := func(address uint64) (number uint32, isText bool) {
		bytes := thread.Memory(address)
		if len(bytes) < unit {
			return 0, false
		}
		return u.arch.ByteOrder().Uint32(bytes), !slices.ContainsFunc(bytes[:unit], func(b byte) bool { return b < ' ' || b > '~' })
	}
	first, isText := at(slot)
	second, _ := at(slot - unit)
	start, step, next := slot, first-second, second
	for ; slot-start < longest && thread.Memory(start-unit) != nil; start, next = start-unit, next-step {
		if number, text := at(start - unit); isText && !text || !isText && number != next {
			break
		}
	}
	return start
}

// directCalls returns the site of the last call that a function makes of each other.
func (t *text) directCalls(function elf.Symbol) map[uint64]uint64 {
	sites, start, code := map[uint64]uint64{}, t.arch.CodeAddress(function.Value), t.newDecoder()
	for pc := start; pc-start < function.Size; {
		unit := code.unitAt(pc)
		if unit == nil {
			break
		}
		pc = max(unit.Edges[ir.Next].PC, pc+minUnitSize)
		if unit.End.Hint == ir.Call && unit.End.Kind == ir.Jump {
			sites[unit.Edges[ir.Taken].PC] = t.arch.CallSite(pc)
		}
	}
	return sites
}
