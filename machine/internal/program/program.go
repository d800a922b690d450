// Package program holds what the cores that run one image share: the plan of their memory,
// the translations of their code, and its debug information.
package program

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/internal/arena"
	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/inspect"
	"github.com/coremesh/coremesh/machine/internal/memory"
	"github.com/coremesh/coremesh/machine/internal/meter"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/instrument"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/timing"
)

// Program is an image in a memory of one shape, with one model of time: all that
// cores must have in common to share translations.
type Program struct {
	Arch *translate.Arch
	// caches holds the translations, once any core has needed them.
	caches [variantCount][memory.ReachCount]atomic.Pointer[blockcache.Cache]
	memory.Map
	Image   *image.Image
	Costs   cpu.Costs
	Timer   *timing.Timer // or nil
	Symbols meter.Symbols
	// Inspection is nil if nothing inspects the program.
	Inspection inspect.Program
	// DebugInfo is read on first use.
	DebugInfo func() *debuginfo.Info

	// Library is the one that threads may share, as far as the image's symbols show it.
	Library func() *instrument.Library

	// Clocks, if set, serves their system calls in the Plain variant.
	Clocks ir.Pass

	// ownPasses precede those of config.
	ownPasses []ir.Pass
	config    blockcache.Config
	making    sync.Mutex
}

// Variant is the set of checks that a rank's translations need. Only the ranks that use a feature pay for it.
type Variant uint8

const Plain Variant = 0

const (
	// Threaded: the rank has several threads.
	Threaded Variant = 1 << iota
	// Exclusive: they enter the Library one at a time.
	Exclusive
	// Protected: its accesses are held against the rights of its pages.
	Protected

	variantCount = 1 << iota
)

// New returns a program. To the config of its translations it adds what the image and the plan say.
func New(im *image.Image, plan image.Plan, symbols meter.Symbols, timer *timing.Timer, config blockcache.Config) *Program {
	config.Arch, config.Layout, config.Code = im.Arch, plan.Trusted, plan.Code
	config.Board.Bare = plan.Firmware
	passes := []ir.Pass{instrument.Markers{Codes: meter.Markers}, symbols.Hooks()}
	if plan.StackGap.Size() > 0 {
		passes = append(passes, instrument.StackGuard{Pointer: im.Arch.Stack, Gap: plan.StackGap})
	}
	if plan.Firmware {
		passes = append(passes, instrument.Halts{})
	}
	if timer != nil {
		config.Timing = timer.NewPass
	}
	return &Program{
		Arch: im.Arch, Map: memory.Map{Plan: plan, Order: im.Arch.ByteOrder()},
		Image: im, Costs: config.Costs, Timer: timer, Symbols: symbols, ownPasses: passes, config: config,
		DebugInfo: sync.OnceValue(func() *debuginfo.Info { return debuginfo.New(im) }),
	}
}

// NewTimer applies a model to an image in its memory, which firmware has in regions.
func NewTimer(model timing.Model, im *image.Image, plan image.Plan, regions []image.Region) *timing.Timer {
	timed := timing.Program{Arch: im.Arch}
	for _, region := range regions {
		timed.Memories = append(timed.Memories, timing.Memory{Range: region.Range, WaitStates: region.WaitStates, Flash: !region.Writable})
	}
	if regions == nil {
		timed.Memories = []timing.Memory{{Range: plan.Readable, WaitStates: model.Bus.WaitStates}}
	}
	for _, segment := range im.Segments {
		if segment.Executable {
			timed.Texts = append(timed.Texts, timing.Text{Address: segment.Start, Bytes: segment.Bytes})
		}
	}
	for _, bank := range plan.Banks {
		timed.Banks = append(timed.Banks, bank.Bank)
	}
	return timing.NewTimer(model, timed)
}

// A core's slot holds the rights of its pages, the timer's Prefix, its header and its memory.
func (p *Program) headerOffset() int {
	if p.Firmware {
		return p.Timer.Prefix()
	}
	cells := int(instrument.Protection{RAM: p.Readable}.Cells())
	return (cells+cpu.HeaderSize-1)&^(cpu.HeaderSize-1) + p.Timer.Prefix()
}

func (p *Program) protection() instrument.Protection {
	return instrument.Protection{RAM: p.Readable, Offset: -int64(p.headerOffset())}
}

// Divide returns the parts of a slot. Firmware has no rights.
func (p *Program) Divide(slot []byte) (rights []byte, state *cpu.State, ram []byte) {
	if !p.Firmware {
		rights = slot[:p.protection().Cells()]
	}
	slot = slot[p.headerOffset():]
	return rights, cpu.At(slot), slot[cpu.HeaderSize:]
}

// NewArena returns loaded slots for some of a chip's cores.
func (p *Program) NewArena(cores, chipCores int) (*arena.Arena, error) {
	var pieces []arena.Piece
	for _, segment := range p.Image.Segments {
		address := segment.Start
		if p.Firmware {
			address = segment.Physical
		}
		if size := uint64(len(segment.Bytes)); size > 0 {
			bank := p.BankAt(address, size)
			pieces = append(pieces, arena.Piece{Offset: int(bank.Offset + address - bank.Start), Bytes: segment.Bytes})
		}
	}
	origin := p.headerOffset() + cpu.HeaderSize
	return arena.New(cores, chipCores, origin+int(p.Size), arena.Content{Origin: origin, Pieces: pieces})
}

// PlaceOf names the code on a stack that was kept.
func (p *Program) PlaceOf(stack []uint64) string { return p.DebugInfo().PastWhereabouts(stack) }

// Cache returns the translations of a variant for a core of some reach. Any thread may ask.
func (p *Program) Cache(variant Variant, reach memory.Reach) *blockcache.Cache {
	if cache := p.caches[variant][reach].Load(); cache != nil {
		return cache
	}
	return p.makeCache(variant, reach)
}

func (p *Program) makeCache(variant Variant, reach memory.Reach) *blockcache.Cache {
	p.making.Lock()
	defer p.making.Unlock()
	slot := &p.caches[variant][reach]
	if slot.Load() == nil {
		config := p.configFor(reach)
		config.Passes = p.passesFor(variant)
		slot.Store(blockcache.New(config))
	}
	return slot.Load()
}

func (p *Program) passesFor(variant Variant) (passes []ir.Pass) {
	if variant&Threaded != 0 {
		threads := instrument.Threads{Stack: p.Arch.Stack}
		if variant&Exclusive != 0 {
			threads.Exclusive = p.Library()
		}
		passes = append(passes, threads)
	}
	if variant&Protected != 0 {
		passes = append(passes, p.protection())
	}
	passes = append(passes, p.ownPasses...)
	if variant == Plain && p.Clocks != nil {
		passes = append(passes, p.Clocks)
	}
	return append(passes, p.config.Passes...)
}

func (p *Program) configFor(reach memory.Reach) blockcache.Config {
	config := p.config
	switch reach {
	case memory.SpareRAM:
		config.Layout.Writable.End = p.Writable.End
	case memory.Code: // no writable byte is trusted
		config.Layout = p.Layout
		for _, bank := range p.Banks {
			if bank.Writable {
				config.Mutable = append(config.Mutable, bank.Bank)
			}
		}
		config.Code = slices.DeleteFunc(slices.Clone(p.Code), func(code blockcache.Segment) bool {
			return p.BankAt(code.Address, 1).Writable
		})
	}
	return config
}

// Close frees the translations.
func (p *Program) Close() {
	for variant := range p.caches {
		for reach := range p.caches[variant] {
			p.caches[variant][reach].Load().Close()
		}
	}
}
