package semihost

import (
	"bufio"
	"io"
	"strings"
)

const inputBuffer = 64 << 10

// input is the standard input of rank 0.
type input struct {
	source      abandonableReader
	buffered    *bufio.Reader
	interactive bool
}

func newInput(config Config) *input {
	in := &input{source: abandonableReader{reader: config.Stdin}, interactive: config.Interactive}
	if config.Stdin == nil {
		in.source.reader = strings.NewReader("")
	}
	in.buffered = bufio.NewReaderSize(&in.source, inputBuffer)
	return in
}

// readInput fills the buffer however the host cuts the stream, so that counts repeat.
func (p *Process) readInput(buffer []byte) int {
	if p.rank != 0 {
		return 0
	}
	in := p.host.input
	if in.interactive {
		for i := range p.output {
			p.output[i].show(nil)
		}
	}
	p.host.Flush() // the other end may be waiting for it; an error stays for the next Flush
	if in.interactive {
		size, _ := in.buffered.Read(buffer)
		return size
	}
	size, _ := io.ReadFull(in.buffered, buffer)
	return size
}

// abandonableReader reads in another goroutine, so that Ctrl-C and the timeout
// can end a run that waits for input.
type abandonableReader struct {
	reader  io.Reader
	abandon <-chan struct{}
}

func (r *abandonableReader) Read(buffer []byte) (int, error) {
	private := make([]byte, min(len(buffer), inputBuffer)) // buffer may be unmapped by the time the read ends
	done := make(chan error, 1)
	size := 0
	go func() {
		var err error
		size, err = r.reader.Read(private)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(buffer, private[:size]), err
	case <-r.abandon:
		return 0, io.EOF
	}
}
