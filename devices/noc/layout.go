package noc

// Layout tells where a network's ranks lie, and which way their messages go.
type Layout struct{ plan }

// NewLayout returns the layout of the network that New would build.
func NewLayout(config Config, cores int) (Layout, error) {
	plan, err := config.plan(cores)
	return Layout{plan}, err
}

// Exists is false for the ideal network. The other methods need it to be true.
func (l Layout) Exists() bool { return l.topology != nil }

// Shape returns the size of the grid of tiles.
func (l Layout) Shape() (columns, rows int) {
	shape := l.topology.shape()
	return int(shape.columns), int(shape.rows)
}

// Tiles returns each rank's tile.
func (l Layout) Tiles() []int32 { return l.tiles }

// Links returns the routers at the ends of each link between routers.
func (l Layout) Links() [][2]int32 {
	ends := make([][2]int32, l.topology.links())
	for link := range ends {
		ends[link][0], ends[link][1] = l.topology.ends(int32(link))
	}
	return ends
}

// LinkRun is a part of a route: consecutive entries of Links.
type LinkRun struct{ First, Count int }

// Route returns the links from one rank to another. Of routes that are equally long, it is one.
func (l Layout) Route(from, to int) (runs []LinkRun) {
	var r route
	l.topology.extend(&r, l.tiles[from], l.tiles[to], 0)
	for _, run := range r.runs[:r.count] {
		runs = append(runs, LinkRun{int(run.first), int(run.count)})
	}
	return runs
}
