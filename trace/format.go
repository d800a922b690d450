package trace

import (
	"encoding/binary"
	"encoding/json"

	"github.com/coremesh/coremesh/sim"
)

// The file is described in docs/profiling.md. The host build of the work-stealing
// library writes it too.
const (
	magic = "coremesh trace\n"

	maxCores = 1 << 18
	// maxTime lets a time and a duration add without overflow.
	maxTime sim.Time = 1<<62 - 1
	// maxDepth bounds the spans that are open on a core.
	maxDepth = 1 << 13
	// maxEventSize is that of a kind, a set of fields and ten numbers.
	maxEventSize = 2 + 10*binary.MaxVarintLen64
)

// The clocks that a trace may be on.
const (
	VirtualClock = "virtual"
	HostClock    = "host"
)

// Header is what a trace says before its events.
type Header struct {
	Program   string    `json:"program"`
	Cores     int       `json:"cores"`
	Clock     string    `json:"clock"`
	Selection Selection `json:"selection"`
	// Setup is that of the result file. A run on the host has none.
	Setup json.RawMessage `json:"setup,omitempty"`
}

func (k Kind) hasPeer() bool { return Wait <= k && k <= StealFailure || k == Packet || k == LinkUse }

// inSpan reports whether an event of the kind belongs to the span that is open on its core.
func (k Kind) inSpan() bool { return k == Wait || k == Send || StealRequest <= k && k <= Adopt }
