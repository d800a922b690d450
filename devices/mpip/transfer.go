package mpip

import "math/bits"

// key is what messages are matched by. A receive's may hold wildcards.
type key struct {
	context     uint32
	source, tag int32
}

// transfer is one operation from its start until its last packet has arrived. A
// send's transfer is also the message. Each kind of packet is a type defined as
// transfer, so that sending one allocates nothing.
type transfer struct {
	owner, peer *channel
	links       [listKinds]link
	key         key
	size        uint32
	serial      uint64 // orders a queue; 0 outside one

	descriptor uint64 // its address; 0 for the paper's registers
	address    uint64
	site       Site
	rank       uint32
	signature  uint32
	ticket     uint32

	command Command
	flags   Flags
	pending bool // the owner has not been told of its completion
	blocks  bool // and waits for that in its doorbell

	// How far a message has come.
	reserved   bool // it has room in the inbox
	granted    bool // its payload may travel
	present    bool // its payload is in the inbox
	cancelling bool

	payload []byte
	receive *transfer // the one that has matched this message
	access  *access
}

// pool recycles transfers and payload buffers, so memory follows the most that
// were ever in use at once.
type pool struct {
	all     []*transfer // by ticket
	free    []*transfer
	buffers [bits.UintSize][][]byte // by the logarithm of their capacity
}

const (
	transferBatch = 64
	minBuffer     = 32
)

// newTransfer returns a transfer that is zero but for its owner and command.
func (c *channel) newTransfer(command Command) *transfer {
	p := &c.device.pool
	if len(p.free) == 0 {
		p.grow()
	}
	t := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	t.owner, t.command = c, command
	return t
}

func (p *pool) grow() {
	batch := make([]transfer, transferBatch)
	for i := range batch {
		batch[i].ticket = uint32(len(p.all))
		p.all = append(p.all, &batch[i])
		p.free = append(p.free, &batch[len(batch)-1-i])
	}
}

func (t *transfer) release() {
	p := &t.owner.device.pool
	if t.payload != nil {
		class := bufferClass(uint32(cap(t.payload)))
		p.buffers[class] = append(p.buffers[class], t.payload)
	}
	ticket := t.ticket
	*t = transfer{}
	t.ticket = ticket
	p.free = append(p.free, t)
}

// hold gives t a payload buffer of some size, with any contents.
func (t *transfer) hold(size uint32) []byte {
	class := bufferClass(size)
	spare := &t.owner.device.pool.buffers[class]
	if last := len(*spare) - 1; last >= 0 {
		t.payload, *spare = (*spare)[last][:size], (*spare)[:last]
	} else {
		t.payload = make([]byte, size, 1<<class)
	}
	return t.payload
}

func bufferClass(size uint32) int { return bits.Len32(max(size, minBuffer) - 1) }
