package checks

import (
	"strings"

	"github.com/coremesh/coremesh/machine/debuginfo"
)

// nearFrames is how many of the user's frames are searched for a pointer, and maxFrames how many for a variable.
const nearFrames, maxFrames = 4, 256

// visit is the check of one call.
type visit struct {
	*rank
	call *call
	// frames are the callers', as far as they have been needed.
	frames   []debuginfo.Frame
	complete bool
}

func newVisit(r *rank, c *call) *visit {
	v, _ := r.visits.Get().(*visit)
	if v == nil {
		v = &visit{frames: make([]debuginfo.Frame, 1, 2*nearFrames)}
	}
	v.rank, v.call, v.frames, v.complete = r, c, v.frames[:1], false
	r.data().Enter(&v.frames[0], r.state.Reg[:], r.memory)
	return v
}

func (v *visit) release() { v.visits.Put(v) }

// frame returns nil past the last.
func (v *visit) frame(depth int) *debuginfo.Frame {
	for depth >= len(v.frames) && !v.complete {
		last := len(v.frames)
		v.frames = append(v.frames, debuginfo.Frame{})
		v.complete = last == maxFrames || !v.frames[last-1].Caller(&v.frames[last])
		if v.complete {
			v.frames = v.frames[:last]
		}
	}
	if depth >= len(v.frames) {
		return nil
	}
	return &v.frames[depth]
}

// userFrames gives the nearest of the user's own.
func (v *visit) userFrames(yield func(*debuginfo.Frame) bool) {
	for depth, count := 0, 0; count < nearFrames && v.frame(depth) != nil; depth++ {
		if f := v.frame(depth); !f.InLibrary {
			count++
			if !yield(f) {
				return
			}
		}
	}
}

func (v *visit) origin() origin {
	for f := range v.userFrames {
		return origin{v.call.name, f.Address}
	}
	return origin{v.call.name, v.frames[0].Address}
}

func (v *visit) check() {
	v.checkLifetimes()
	v.checkStatus()
	switch c := v.call; c.role {
	case moves, prepares:
		v.checkBuffers()
	case starts:
		v.startRequests()
	case completes, abandons:
		v.completeRequests()
	case synchronizes:
		v.completeAccesses(v.handle(c.window))
	case exposes:
		v.expose()
	case withdraws:
		v.withdraw()
	case lends:
		v.checkBytes(v.argument(c.base), v.int(c.size), "its size is")
	}
}

func (v *visit) checkStatus() {
	switch c := v.call; {
	case c.status == none || v.argument(c.status) != 0:
	case c.count == none || strings.HasSuffix(c.name, "any"):
		v.warn(v.origin(), nullStatus, "its status is NULL, which not every MPI takes for MPI_STATUS_IGNORE")
	case v.int(c.count) > 0:
		v.warn(v.origin(), nullStatus, "its array of statuses is NULL, which not every MPI takes for MPI_STATUSES_IGNORE")
	}
}
