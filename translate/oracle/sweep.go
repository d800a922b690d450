package oracle

// sweep tells an instructionSet to take all operands of an instruction from the
// pool, and to record all its results.
type sweep struct {
	// operands points into the pool, where each operand has an entry.
	operands register
	// record points to recordSize bytes.
	record register
}

const (
	recordSize    = 12
	sweepLoops    = 16
	sweepTrips    = 48
	mostOperands  = 4
	lastSweepFrom = poolEntries - sweepTrips - mostOperands
)

// Sweep returns a program that runs instances of one Straight row on many
// operands, and keeps every result in memory.
func (t *Target) Sweep(o Options, row int) *Program {
	g := newGenerator(t, o)
	for i := range int32(sweepLoops) {
		g.statement(func() {
			records := g.at(stackOffset + i*sweepTrips*recordSize)
			g.sweep = &sweep{
				operands: g.holdValue(g.at(poolOffset + g.between(0, lastSweepFrom)*poolEntrySize)),
				record:   g.holdValue(records),
			}
			end := g.holdValue(records + sweepTrips*recordSize)
			top := g.here()
			g.instruction(row)
			g.advance(g.sweep.operands, poolEntrySize)
			g.advance(g.sweep.record, recordSize)
			g.branch(notEqual, g.sweep.record, end, top)
		})
	}
	return g.finish()
}
