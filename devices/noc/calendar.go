package noc

import "math/bits"

// calendar records, with one bit for each cycle, when each link is taken in the
// near future. Packets may fill the gaps that others have left.
//
// A page covers 64 cycles of one link, and is reused one horizon later. A link
// that has been idle starts again at its first page. The first pages of all links
// lie together, then the second ones, so light traffic stays in little memory.
type calendar struct {
	pages   []page
	spells  []spell // by link
	now     cycle
	horizon cycle // a power of two
	log     []booking
}

const (
	pageCycles = 64
	noInput    = -1
)

type page struct {
	start cycle
	taken uint64
}

// spell is a time during which a link has always had reservations ahead.
type spell struct{ start, end cycle }

// booking is what cancel needs to know of a reservation.
type booking struct {
	page  int
	slots uint64
}

func newCalendar(links int32, reach cycle) calendar {
	horizon := cycle(1) << bits.Len64(uint64(reach))
	return calendar{pages: make([]page, int(links)*int(horizon/pageCycles)), spells: make([]spell, links), horizon: horizon}
}

// index returns the place of a link's page for the cycles from start.
func (c *calendar) index(link int32, start cycle) int {
	s := &c.spells[link]
	if s.end < c.now {
		s.start = start
	}
	s.end = max(s.end, start+pageCycles)
	return int(uint64((start-s.start)&(c.horizon-1))/pageCycles)*len(c.spells) + int(link)
}

// takenFrom returns the slots of the 64 cycles from start, forgetting any others.
func (p *page) takenFrom(start cycle) uint64 {
	taken := p.taken
	if p.start != start {
		taken = 0
	}
	return taken
}

// begin starts a series of reservations, none before now, that cancel can take back.
func (c *calendar) begin(now cycle) { c.now, c.log = now, c.log[:0] }

func (c *calendar) cancel() {
	for _, b := range c.log {
		c.pages[b.page].taken &^= b.slots
	}
}

// reserve takes a link's first free cycles from a given one on, for 1 to 64
// flits, and returns the first and the last. Unless input is noInput, these
// cycles must also be free on that row, and are taken there too.
func (c *calendar) reserve(link, input int32, from cycle, flits int32) (head, tail cycle) {
	head = -1
	for wanted := int(flits); wanted > 0; {
		start := from &^ (pageCycles - 1)
		index := c.index(link, start)
		taken := c.pages[index].takenFrom(start)
		inputPage := &page{}
		if input != noInput {
			inputPage = &c.pages[c.index(input, start)]
		}
		inputTaken := inputPage.takenFrom(start)
		free, slots := ^(taken|inputTaken)&(^uint64(0)<<(from&(pageCycles-1))), uint64(0)
		for free != 0 && wanted > 0 {
			first := bits.TrailingZeros64(free)
			length := min(bits.TrailingZeros64(^(free >> first)), wanted)
			slots |= consecutive(length) << first
			free &^= slots
			wanted -= length
			if tail = start + cycle(first+length-1); head < 0 {
				head = start + cycle(first)
			}
		}
		c.pages[index], *inputPage = page{start, taken | slots}, page{start, inputTaken | slots}
		c.log = append(c.log, booking{index, slots})
		from = start + pageCycles
	}
	return head, tail
}

// consecutive returns 1 to 64 low bits.
func consecutive(count int) uint64 { return ^uint64(0) >> ((pageCycles - count) & (pageCycles - 1)) }

// reserveFree takes consecutive cycles on link after link, each a hop later, as
// long as they are free and on one page. It returns the number of links. This
// is the loop in which light traffic spends its time.
func (c *calendar) reserveFree(first, end int32, at, hop cycle, flits int32) int32 {
	train, lastOffset := consecutive(int(flits)), cycle(pageCycles-flits)
	link, log := first, c.log
	for ; link < end; link, at = link+1, at+hop {
		offset := at & (pageCycles - 1)
		index := c.index(link, at-offset)
		p := &c.pages[index]
		taken, slots := p.takenFrom(at-offset), train<<offset
		if taken&slots != 0 || offset > lastOffset {
			break
		}
		*p = page{at - offset, taken | slots}
		log = append(log, booking{index, slots})
	}
	c.log = log
	return link - first
}
