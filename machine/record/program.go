package record

import (
	"sync"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/translate/instrument"
	"github.com/coremesh/coremesh/translate/ir"
)

// program is what tracing knows of an image.
type program struct {
	image *image.Image
	index int
	// info is apart from the machine's own, for the recorder's goroutine.
	info     func() *debuginfo.Info
	unwinder *debuginfo.Unwinder
	calls    []image.Function
	names    []trace.Name // of the calls, once used
}

// Instrument returns the passes that the selected levels need.
func (t *Tracer) Instrument(im *image.Image) (passes []ir.Pass) {
	p := &program{image: im, index: len(t.programs), unwinder: debuginfo.NewUnwinder(im)}
	p.info = sync.OnceValue(func() *debuginfo.Info { return p.unwinder.WithSource() })
	t.programs = append(t.programs, p)
	go p.info() // beside the run, which may be shorter
	if t.options.Levels&trace.Model == 0 {
		return nil
	}
	for _, library := range t.options.Libraries {
		if library.Markers != nil {
			passes = append(passes, instrument.Markers{Codes: library.Markers.Codes()})
		}
	}
	calls, code := findLibraries(im, t.options.Libraries)
	p.calls, p.names = calls, make([]trace.Name, len(calls))
	return append(passes, &instrument.Calls{Library: code, ReturnAddress: im.Arch.ReturnAddress, FramePointer: im.Arch.FramePointer})
}

// programFor returns the latest program of an image.
func (t *Tracer) programFor(im *image.Image) (found *program) {
	for _, p := range t.programs {
		if p.image == im {
			found = p
		}
	}
	return found
}

// locator is the trace.Locator of each core's program.
type locator []*journal

func (l locator) Program(core int32) int { return l[core].program.index }

func (l locator) Locate(core int32, address uint64) (frames []trace.Frame) {
	info := l[core].program.info()
	for _, place := range info.UserFrames(address) {
		frames = append(frames, trace.Frame{Function: place.Function, File: place.File, Line: place.Line, Library: info.InLibrary(place)})
	}
	return frames
}
