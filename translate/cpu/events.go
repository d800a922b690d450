package cpu

// Event is something that a timing model counts for each core. A stall is counted in cycles, and
// belongs to the instruction that causes it.
type Event uint8

// Native code adds a Tally eight events at a time, so those that most code has come first.
const (
	Loads Event = iota
	Stores
	Branches // conditional, not taken
	TakenBranches
	Jumps
	LoadStalls
	TransferStalls
	FetchStalls

	Multiplies
	Divides
	MultiplyStalls
	DivideStalls
	StoreStalls
	ALUStalls
	Paired // instructions that have issued in the same cycle as the next
	Mispredictions

	Floats
	FloatDivides
	Atomics
	SystemInstructions
	FloatStalls
	SystemStalls
	WaitStalls
	FurtherAccesses // those of the data cache, less Loads and Stores, which may be negative

	ICacheMisses
	ICacheStalls
	DCacheMisses
	DCacheWriteBacks
	DCacheStalls
	L2Accesses
	L2Misses
	L2WriteBacks
	// What the last levels ask of memory.
	LineReads
	LineWrites
	WordWrites
	DRAMStalls // which the machine counts

	// TallyCount bounds the events that a Tally holds. Only table ops count the others.
	TallyCount = 24
	// EventCount bounds Event.
	EventCount = 48
)

// Offset returns the distance of the event's count from a State.
func (e Event) Offset() int64 { return eventsOffset + 8*int64(e) }

// Events holds a count for each Event.
type Events [EventCount]uint64

// Add counts a tally.
func (e *Events) Add(t *Tally) {
	for event, count := range t {
		e[event] += uint64(count)
	}
}

// Since returns what has been counted after earlier.
func (e *Events) Since(earlier *Events) (more Events) {
	more = *e
	more.AddTimes(earlier, ^uint64(0))
	return more
}

// AddTimes counts other so many times.
func (e *Events) AddTimes(other *Events, times uint64) {
	for event, count := range other {
		e[event] += times * count
	}
}

// Tally is the events of a stretch of code, as known when it is translated, or the difference of two
// such. It never changes once it is shared, and nil stands for none.
type Tally [TallyCount]int32

// Plus returns the sum.
func (t *Tally) Plus(other *Tally) *Tally { return t.plusTimes(other, 1) }

// Minus returns the difference.
func (t *Tally) Minus(other *Tally) *Tally { return t.plusTimes(other, -1) }

func (t *Tally) plusTimes(other *Tally, times int32) *Tally {
	if other == nil {
		return t
	}
	var sum Tally
	if t != nil {
		sum = *t
	}
	for event, count := range other {
		sum[event] += times * count
	}
	if sum == (Tally{}) {
		return nil
	}
	shared := sum // so that only this path allocates
	return &shared
}
