package noc

// bus is one link that every packet crosses, from an arbiter that all cores
// feed (router 0) to a decoder that feeds them all (router 1).
type bus struct{ grid }

func newBus(_ Config, cores int) (topology, error) { return bus{singleRow(cores)}, nil }

func (bus) links() int32                          { return 1 }
func (bus) ends(int32) (from, to int32)           { return 0, 1 }
func (bus) diameter() int32                       { return 1 }
func (bus) splitsLanes() bool                     { return false }
func (bus) extend(r *route, _, _ int32, _ uint32) { r.add(0, 1, allLanes) }
