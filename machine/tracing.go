package machine

import (
	"io"

	"github.com/coremesh/coremesh/machine/debuginfo"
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
	// Libraries maps the folders of the guest runtime whose calls are recorded to the
	// prefixes of their public functions.
	Libraries map[string]string
	// Events says what each of the counted events is recorded as, if anything.
	Events [eventKinds]trace.Kind
}

// tracedProgram is what tracing knows of a program.
type tracedProgram struct {
	index int
	// info is apart from the machine's own: once the run starts, the recorder's goroutine has it.
	info  *debuginfo.Info
	calls []debuginfo.Function
	names []trace.Name // of the calls, once used
}

// instrument adds to a program's translation what the selected levels need.
func (m *Machine) instrument(p *program) {
	tracing := m.config.Tracing
	if tracing.Levels == 0 {
		return
	}
	arch := p.image.Arch
	p.traced = tracedProgram{index: len(m.programs), info: debuginfo.New(p.image.File, arch)}
	if tracing.Levels&trace.Model == 0 {
		return
	}
	p.config.Markers |= 1 << markerWork
	library := ir.Library{ReturnAddress: arch.ReturnAddress}
	library.Code, p.traced.calls = p.traced.info.Libraries(tracing.Libraries)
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
	info := l[core].info
	for _, place := range info.Frames(address) {
		frames = append(frames, trace.Frame{Function: place.Function, File: place.File, Line: place.Line, Library: info.InLibrary(place)})
	}
	return frames
}
