package noc

// A topology is a set of one-way links between routers, and a route for each
// pair of tiles. The models need no more: a router is wherever links meet.
//
// Links are numbered so that a route is a few runs of consecutive numbers.
// After a topology's own come those from each core to its router, and back.
type topology interface {
	shape() grid
	links() int32
	// ends returns the routers that a link joins.
	ends(link int32) (from, to int32)
	// diameter returns the number of links on the longest route.
	diameter() int32
	// splitsLanes reports whether routes keep to the low or the high lanes.
	splitsLanes() bool
	// extend adds the links between two tiles' routers. The random bits in
	// coins decide between routes of equal length.
	extend(r *route, from, to int32, coins uint32)
}

// coinTosses is how many values of coins can make a difference: a bit for each dimension.
const coinTosses = 4

// topologies join at least so many tiles.
func topologies() map[string]func(c Config, tiles int) (topology, error) {
	return map[string]func(Config, int) (topology, error){
		idealTopology: func(Config, int) (topology, error) { return nil, nil },
		"mesh":        newMesh,
		"torus":       newTorus,
		"ring":        newRing,
		"bus":         newBus,
		"crossbar":    newCrossbar,
	}
}

// laneClass says which of a link's virtual channels, called lanes here, a packet may use.
type laneClass uint8

const (
	allLanes laneClass = iota
	lowLanes
	highLanes
)

// run is a stretch of a route over consecutive links.
type run struct{ first, count int32 }

func (r run) end() int32 { return r.first + r.count }

// route leads from a core to a core.
type route struct {
	runs    [6]run // in, two for each dimension of a torus, and out
	classes [6]laneClass
	count   uint8
	length  int32 // in links
}

func (r *route) add(first, count int32, class laneClass) {
	if count > 0 {
		r.runs[r.count], r.classes[r.count] = run{first, count}, class
		r.count++
		r.length += count
	}
}

// axis numbers the links along one dimension of a grid: line after line, those
// that lead up and then those that lead down, each in the order of travel.
type axis struct {
	first        int32 // link
	lines        int32
	routers      int32 // on a line
	links        int32 // on a line, in one direction
	step, across int32 // from a tile to the next on its line, and on the next line
}

// axes routes along rows first and then along columns.
type axes struct {
	grid
	x, y axis
}

// newAxes takes the number of links that join a line of routers in one direction.
func newAxes(g grid, links func(routers int32) int32) axes {
	x := axis{lines: g.rows, routers: g.columns, links: links(g.columns), step: 1, across: g.columns}
	y := axis{first: x.end(), lines: g.columns, routers: g.rows, links: links(g.rows), step: g.columns, across: 1}
	return axes{g, x, y}
}

func (a *axes) links() int32 { return a.y.end() }

func (a *axes) ends(link int32) (from, to int32) {
	if link < a.y.first {
		return a.x.ends(link)
	}
	return a.y.ends(link)
}

func (a *axis) end() int32 { return a.first + 2*a.lines*a.links }

// orient returns the first link of a line in one direction, and two positions
// on the line counted in that direction.
func (a *axis) orient(line, from, to int32, down bool) (first, start, stop int32) {
	first = a.first + 2*line*a.links
	if down {
		return first + a.links, a.routers - 1 - from, a.routers - 1 - to
	}
	return first, from, to
}

func (a *axis) ends(link int32) (from, to int32) {
	track, position := (link-a.first)/a.links, (link-a.first)%a.links
	line := track / 2
	_, from, to = a.orient(line, position, (position+1)%a.routers, track%2 == 1)
	return line*a.across + from*a.step, line*a.across + to*a.step
}
