package machine

// warm reads a byte from each page that a commit is about to need: the core's
// state, its stack, and the end of its data, where the runtime keeps its variables.
// On a large chip all have left the host's TLB since the core last ran, and misses
// that start together cost little more than one.
func (m *Machine) warm(c *Core) {
	g := c.group
	data := &g.image.Segments[len(g.image.Segments)-1]
	dataEnd := data.Start + uint64(len(data.Bytes)) - g.Readable.Start
	m.warmed += byte(c.state.PC) + byte(c.state.Reg[0]) + c.ram[c.stackOffset] + c.ram[dataEnd]
}

// noteStack lets warm find the stack without waiting for the state.
func (c *Core) noteStack() {
	g := c.group
	if offset := c.state.Reg[g.image.Arch.Stack] - g.Readable.Start; offset < uint64(len(c.ram)) {
		c.stackOffset = uint32(offset)
	}
}
