package machine

import (
	"io"
	"sync"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/translate/ir"
)

// Tracing says what a machine records. It changes no count and no virtual time.
type Tracing struct {
	// Selection has no levels if nothing is recorded.
	trace.Selection
	// Period is the running time that a sample stands for. By default it grows with the
	// run, up to longestPeriod cycles.
	Period Time
	// Public begins the names of the functions whose calls are recorded, and Internal
	// those of their libraries' other global functions.
	Public, Internal []string
	// Events says what each of the counted events is recorded as, if anything.
	Events [eventKinds]trace.Kind
}

// tracedProgram is what tracing knows of a program.
type tracedProgram struct {
	index int
	// info is apart from the machine's own, for the recorder's goroutine.
	info  func() *debuginfo.Info
	calls []image.Function
	names []trace.Name // of the calls, once used
}

// instrument adds to a program's translation what the selected levels need.
func (m *Machine) instrument(p *program) {
	tracing := m.config.Tracing
	if tracing.Levels == 0 {
		return
	}
	arch := p.image.Arch
	p.traced = tracedProgram{index: len(m.programs), info: sync.OnceValue(func() *debuginfo.Info { return debuginfo.New(p.image.File, arch) })}
	go p.traced.info() // beside the run, which may be shorter
	if tracing.Levels&trace.Model == 0 {
		return
	}
	p.config.Markers |= 1 << markerWork
	library := ir.Library{ReturnAddress: arch.ReturnAddress}
	p.traced.calls, library.Code = p.image.Library(tracing.Public, tracing.Internal)
	for _, call := range p.traced.calls {
		library.Entries = append(library.Entries, call.Start)
	}
	p.traced.names, p.config.Hooks.Library = make([]trace.Name, len(library.Entries)), library
}

// StartTrace makes a machine whose Config asks for tracing record to out. It comes before the
// devices are made. After Run, the caller ends the Recorder.
func (m *Machine) StartTrace(out io.Writer, header trace.Header) (err error) {
	header.Cores, header.Clock, header.Selection = len(m.cores), trace.VirtualClock, m.config.Tracing.Selection
	programs := make(locator, len(m.cores))
	for id := range m.cores {
		programs[id] = &m.cores[id].group.traced
	}
	if m.recorder, err = trace.NewRecorder(out, header, programs); err != nil {
		return err
	}
	for id := range m.cores {
		m.cores[id].startTrace()
	}
	return nil
}

// Recorder returns where devices record their events, in commits. It is nil unless the run is traced.
func (m *Machine) Recorder() *trace.Recorder { return m.recorder }

func (m *Machine) finishTrace() {
	for id := range m.cores {
		if c := &m.cores[id]; c.traced != nil {
			m.recorder.Finish(c.id, trace.Time(max(c.Clock().Time(c.committed.cycles), c.traced.reached)))
		}
	}
}

// locator is the trace.Locator of each core's program.
type locator []*tracedProgram

func (l locator) Program(core int32) int { return l[core].index }

func (l locator) Locate(core int32, address uint64) (frames []trace.Frame) {
	info := l[core].info()
	for _, place := range info.UserFrames(address) {
		frames = append(frames, trace.Frame{Function: place.Function, File: place.File, Line: place.Line, Library: info.InLibrary(place)})
	}
	return frames
}
