package noc

// A ring is a torus of one row: it carries packets both ways.
func newRing(c Config, cores int) (topology, error) { return closeRings(c, singleRow(cores)) }
