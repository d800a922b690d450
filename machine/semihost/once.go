package semihost

// printOnce writes to standard output (stream 0) or error (1) for processes that all print
// the same texts, and of which any may be lost: only the first to come to a text prints it.
func (p *Process) printOnce(stream, address, size uint64) int64 {
	text, err := p.memory.Readable(address, size)
	if stream >= uint64(len(p.output)) {
		return errBadFile
	} else if err != nil {
		return errFault
	}
	if p.printedOnce++; p.printedOnce > p.host.printedOnce {
		p.host.printedOnce++
		// One rank's writer takes them all, since different ranks may bring the parts of a line.
		p.host.processes[0].output[stream].write(text)
	}
	return int64(size)
}
