// Package checks warns of the mistakes with buffers that no MPI library can see, since it takes a
// program's symbols, types, frames and heap to see them. It looks at a call as the rank is about to
// make it, and only reads. Where it is not sure, it says nothing.
package checks

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"
	"sync"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/inspect"
	"github.com/coremesh/coremesh/mpi/bindings"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/instrument"
	"github.com/coremesh/coremesh/translate/ir"
)

// program is what the ranks that run one image share.
type program struct {
	arch       *translate.Arch
	ranks      int
	pass       instrument.Inspection
	calls      map[uint64]*call // by address
	allocators map[uint64]allocator
	data       func() *debuginfo.Data
	library    *library
	visits     sync.Pool
}

// For returns the machine.Config.Inspect of a chip with so many ranks.
func For(ranks int) func(*image.Image) inspect.Program {
	return func(im *image.Image) inspect.Program {
		entries, code := im.Library([]string{"MPI_"}, []string{"cmpi_"}, func(symbol string) string { return symbol })
		p := &program{arch: im.Arch, ranks: ranks, calls: map[uint64]*call{}, allocators: map[uint64]allocator{}, pass: instrument.Inspection{
			Library: instrument.Library{Code: code, Stack: im.Arch.Stack}, Functions: map[uint64]instrument.Inspected{},
			ReturnAddress: im.Arch.ReturnAddress, Result: im.Arch.Calls.Result,
		}}
		if entries == nil {
			return nil
		}
		symbols, _ := im.File.Symbols() // it has some, or it had no entries
		symbols = slices.DeleteFunc(symbols, func(s elf.Symbol) bool { return elf.ST_TYPE(s.Info) != elf.STT_FUNC })
		p.findCalls(symbols)
		if len(p.calls) == 0 {
			return nil
		}
		p.findAllocators(symbols)
		p.pass.Code = merge(p.pass.Code)
		p.data = sync.OnceValue(func() *debuginfo.Data { return debuginfo.NewData(im) })
		p.library = newLibrary(p.data)
		return p
	}
}

// findCalls goes by the PMPI_ names, which Fortran and a profiling layer call too.
func (p *program) findCalls(functions []elf.Symbol) {
	signatures := bindings.Signatures()
	for _, function := range functions {
		name, isCall := strings.CutPrefix(function.Name, "PMPI_")
		if !isCall {
			continue
		}
		if c := describeCall(name, signatures[name], p.arch); c != nil {
			address := p.arch.CodeAddress(function.Value)
			p.calls[address], p.pass.Functions[address] = c, c.inspected(p.arch)
		}
	}
}

func (p *program) Pass() ir.Pass { return &p.pass }

func (p *program) Attach(subject inspect.Rank) inspect.Inspector {
	watch := subject.State().Watch()
	if rank := int(watch.Rank); rank >= endRanks && rank < p.ranks-endRanks {
		return unchecked{watch}
	}
	return newRank(p, subject)
}

// registers returns those that hold some arguments, and leaves out the arguments on the stack.
func registers(arch *translate.Arch, arguments ...argument) (found []cpu.Reg) {
	for _, a := range arguments {
		if reg := cpu.Reg(a - 1); a != none && reg < arch.Calls.Count && !slices.Contains(found, arch.Calls.First+reg) {
			found = append(found, arch.Calls.First+reg)
		}
	}
	return found
}

// merge sorts ranges, and joins those that touch.
func merge(ranges []cpu.Range) []cpu.Range {
	slices.SortFunc(ranges, func(a, b cpu.Range) int { return cmp.Compare(a.Start, b.Start) })
	merged := ranges[:0]
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, r.End)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}
