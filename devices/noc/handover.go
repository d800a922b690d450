package noc

// handover gives the fast model's queueing packets to the flit model's routers.
//
// Two packets that take turns on a link end together. If the link has no further
// lane to cover the cycles in which their successors are routed, it idles, and these
// start together again. Whether a stream falls into that lock step depends on single
// cycles, which whole packets do not show. It costs a default ring a ninth of its capacity.
type handover struct {
	fast     *fastModel
	routers  *flitModel
	users    []linkUsers // by link
	packets  int         // in the routers
	injected []sentPacket
}

// linkUsers counts the packets in the routers that have yet to clear a link.
type linkUsers struct {
	count        int32
	rank, streak int32 // the sender of the latest, and how many in a row it has sent
}

type sentPacket struct {
	rank   int32
	packet *packet
}

// needsFlits reports whether queueing packets must be handed over. Packets of one flit
// are too: moving them whole saves nothing.
func (f *fabric) needsFlits() bool {
	return f.packetFlits == 1 || f.fallsIntoLockStep(f.fewestLanes())
}

func (f *fabric) fallsIntoLockStep(lanes cycle) bool {
	return lanes > 1 && lanes <= f.routing+f.allocation
}

// lockStep returns the cycles for each flit on a link with so many lanes, where packets take turns.
func (f *fabric) lockStep(lanes int32) float64 {
	if !f.fallsIntoLockStep(cycle(lanes)) {
		return 1
	}
	idle := f.routing + f.allocation + 1 - cycle(lanes)
	return 1 + float64(idle)/float64(lanes*f.packetFlits)
}

func newHandover(m *fastModel) *handover {
	h := &handover{fast: m, routers: newRouters(m.fabric), users: make([]linkUsers, m.fabric.links)}
	h.routers.handover = h
	return h
}

// take sends a packet flit by flit.
func (h *handover) take(p *fastPacket, now cycle) {
	for _, r := range p.route.runs[:p.route.count] {
		for link := r.first; link < r.end(); link++ {
			users := &h.users[link]
			if users.rank != p.rank {
				users.rank, users.streak = p.rank, 0
			}
			users.count++
			users.streak = min(users.streak+1, users.count)
		}
	}
	h.packets++
	stepped := h.routers.packets.get()
	*stepped = p.packet
	h.routers.start(injector{rank: p.rank, packet: stepped, from: now})
	h.fast.packets.put(p)
}

// passed hears that a tail has gone from one link onto the next.
func (h *handover) passed(from, to int32) {
	h.users[from].count--
	if to >= h.fast.firstEjection {
		h.users[to].count--
		h.packets--
	}
}

// inTheWayOf is meetsQueues for the packets in the routers.
func (h *handover) inTheWayOf(p *fastPacket) bool {
	if h.packets == 0 {
		return false
	}
	for _, r := range p.route.runs[:p.route.count] {
		for _, users := range h.users[r.first:r.end()] {
			if users.count > 0 && !(p.followsOwn() && users.rank == p.rank && users.streak >= users.count) {
				return true
			}
		}
	}
	return false
}

// mustYield reports whether the calendar has promised the cycle that a lane's front flit
// wants.
func (h *handover) mustYield(lane *flitLane) bool {
	return h.fast.calendar.isTaken(h.routers.lanes[lane.onward].link, h.routers.now)
}

// stopTrains keeps further trains, which could hold a link for long, from a flit that yields.
func (h *handover) stopTrains() {
	m := h.fast
	m.singlesUntil = max(m.singlesUntil, h.routers.now+m.calendar.horizon)
}

// resumeSenders lets the ranks go on whose tails have left in the last cycle.
func (h *handover) resumeSenders() {
	now := h.routers.now
	for _, sent := range h.injected {
		h.fast.left(sent.rank, sent.packet, now, now-1)
	}
	h.injected = h.injected[:0]
}
