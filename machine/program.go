package machine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/machine/arena"
	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/translate/cpu"
)

// program is an image in a RAM of one size, with one table of costs: all that
// cores must have in common to share translations.
type program struct {
	image *image.Image
	image.Plan
	config  blockcache.Config
	trusted *blockcache.Cache
	// checked serves the cores that have written to their code.
	checked     *blockcache.Cache
	makeChecked sync.Once
	debugInfo   func() *debuginfo.Info
}

// group is what the cores of a Group share.
type group struct {
	*program
	clock Clock
	// cycleLimit is the first count of cycles past the limit on virtual time.
	cycleLimit uint64
	stack      []byte
}

func (m *Machine) addGroup(config Group) error {
	p, err := m.programFor(config)
	if err != nil {
		return err
	}
	g := &group{program: p, clock: NewClock(config.Clock)}
	g.cycleLimit = g.clock.Cycles(m.config.Limits.Time + 1)
	g.stack = semihost.InitialStack(p.image.Arch, p.Stack.End, config.Args, m.config.Env)
	if size := uint64(len(g.stack)); size > p.Stack.Size()/2 {
		return fmt.Errorf("arguments and environment of %d bytes do not fit the stack of %s: shorten them", size, p.image.Name)
	}
	memory, err := arena.New(config.Count, cpu.HeaderSize+int(config.RAM), cpu.HeaderSize, p.content())
	if err != nil {
		return err
	}
	m.arenas = append(m.arenas, memory)
	for i := range config.Count {
		m.addCore(g, memory.Slot(i))
	}
	return nil
}

func (m *Machine) programFor(config Group) (*program, error) {
	for _, p := range m.programs {
		if p.image == config.Image && p.Readable.Size() == uint64(config.RAM) && p.config.Costs == config.Costs {
			return p, nil
		}
	}
	im := config.Image
	plan, err := im.Plan(uint64(config.RAM))
	if err != nil {
		return nil, err
	}
	p := &program{image: im, Plan: plan, config: blockcache.Config{
		Arch: im.Arch, Layout: plan.Trusted, Code: plan.Code,
		Costs: config.Costs, Markers: regionMarkers, Native: m.config.Native,
	}}
	p.trusted = blockcache.New(p.config)
	p.debugInfo = sync.OnceValue(func() *debuginfo.Info { return debuginfo.New(im.File, im.Arch) })
	m.programs = append(m.programs, p)
	return p, nil
}

// content returns the bytes of RAM that do not start as zeros.
func (p *program) content() []arena.Piece {
	var pieces []arena.Piece
	for _, segment := range p.image.Segments {
		if len(segment.Bytes) > 0 {
			pieces = append(pieces, arena.Piece{Offset: int(segment.Start - p.Readable.Start), Bytes: segment.Bytes})
		}
	}
	return pieces
}

// checkedCache returns the cache that trusts no writable byte.
func (p *program) checkedCache() *blockcache.Cache {
	p.makeChecked.Do(func() {
		config := p.config
		config.Layout, config.Mutable = p.Layout, []cpu.Range{p.Writable}
		config.Code = slices.DeleteFunc(slices.Clone(p.Code), func(code blockcache.Segment) bool {
			return code.Address >= p.Writable.Start
		})
		p.checked = blockcache.New(config)
	})
	return p.checked
}

func (p *program) close() {
	p.trusted.Close()
	if p.checked != nil {
		p.checked.Close()
	}
}
