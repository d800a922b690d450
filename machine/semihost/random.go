package semihost

import (
	"encoding/binary"
	"math/rand/v2"
	"sync"
)

// readRandom draws bytes that the seed, the rank and the number of earlier draws decide.
func (p *Process) readRandom(buffer []byte) (int, error) {
	var key [32]byte
	for i, part := range [...]uint64{p.host.seed, uint64(p.rank), p.draws} {
		binary.LittleEndian.PutUint64(key[8*i:], part)
	}
	p.draws++
	return p.host.random.fill(buffer, key)
}

// generator serves all ranks, since one for each draw would be garbage for each core that starts.
type generator struct {
	lock   sync.Mutex
	stream rand.ChaCha8
}

func (g *generator) fill(buffer []byte, key [32]byte) (int, error) {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.stream.Seed(key)
	return g.stream.Read(buffer)
}

func (p *Process) getRandom(c *Call) int64 {
	const mostAtOnce = 32<<20 - 1 // as on Linux
	buffer, err := p.memory.Writable(c.args[0], min(c.args[1], mostAtOnce))
	if err != nil {
		return errFault
	}
	p.readRandom(buffer)
	return int64(len(buffer))
}
