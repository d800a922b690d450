package noc

// crossbar is one router with a port for each core, and so has no link of its
// own: packets contend only at their sender and their receiver.
type crossbar struct{ grid }

func newCrossbar(_ Config, cores int) (topology, error) { return crossbar{singleRow(cores)}, nil }

func (crossbar) links() int32                        { return 0 }
func (crossbar) ends(int32) (from, to int32)         { return 0, 0 }
func (crossbar) diameter() int32                     { return 0 }
func (crossbar) splitsLanes() bool                   { return false }
func (crossbar) extend(*route, int32, int32, uint32) {}
