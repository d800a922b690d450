// Package console carries the standard streams of all ranks. What it shows and hands out depends on
// the order of its calls and on the text, never on how the host cuts a stream.
package console

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/coremesh/coremesh/internal/hostio"
)

const (
	consoleBuffer = 64 << 10
	// MaxLine bounds the text that is held back; a longer line is written in pieces.
	MaxLine = 16 << 20
)

// Console keeps the order between the two output streams, and flushes them before it waits for input.
type Console struct {
	input       *input
	terminals   []*Terminal // by rank
	printedOnce uint64      // the texts that PrintOnce has written
	sinks       [2]*hostio.Writer
	streams     [2]*bufio.Writer
	last        int
	tagged      bool
	// midLine is the writer whose tagged line is unfinished, if any. There is one for
	// both streams, since they often go to one place.
	midLine *Writer
}

// Config is the host's side. A nil stream is empty, or discards.
type Config struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interactive ends every read with a line, as a pipe or a terminal does by itself.
	Interactive bool
	// Tagged starts each line with its rank.
	Tagged bool
}

// New returns a console that nothing stops.
func New(config Config) *Console {
	c := &Console{tagged: config.Tagged}
	c.input = newInput(config, c)
	for i, stream := range []io.Writer{config.Stdout, config.Stderr} {
		if stream == nil {
			stream = io.Discard
		}
		c.sinks[i] = hostio.NewWriter(stream, nil)
		c.streams[i] = bufio.NewWriterSize(c.sinks[i], consoleBuffer)
	}
	return c
}

// StopOn ends waits for input, or for the output's reader, once stop is closed.
func (c *Console) StopOn(stop <-chan struct{}) {
	c.input.source.Stop = stop
	for _, sink := range c.sinks {
		sink.Stop = stop
	}
}

// use returns a stream for writing. It keeps its first error for flush.
func (c *Console) use(stream int) *bufio.Writer {
	if stream != c.last {
		c.streams[c.last].Flush()
		c.last = stream
	}
	return c.streams[stream]
}

// Flush returns the first error that writing has had.
func (c *Console) Flush() error { return cmp.Or(c.streams[0].Flush(), c.streams[1].Flush()) }

// Finish is Flush with the text that was held back too, in rank order.
func (c *Console) Finish() error {
	for _, t := range c.terminals {
		t.showHeld()
	}
	c.breakLine()
	return c.Flush()
}

// breakLine ends an unfinished line, so that the next tag starts one.
func (c *Console) breakLine() {
	if w := c.midLine; w != nil {
		c.use(w.stream).WriteByte('\n')
		c.midLine, w.broken = nil, true
	}
}

// Writer is one rank's end of a console stream.
type Writer struct {
	console      *Console
	rank, stream int
	held         []byte // the start of a line, which the guest has not flushed
	broken       bool   // the console has ended the current line
}

// StreamNumber is 0 for the standard output, and 1 for the error.
func (w *Writer) StreamNumber() int { return w.stream }

// Write shows text at once.
func (w *Writer) Write(text []byte) {
	w.show(w.held)
	w.show(text)
	w.held = w.held[:0]
}

// WriteLines shows whole lines, and holds back what follows the last.
func (w *Writer) WriteLines(text []byte) {
	end := bytes.LastIndexByte(text, '\n') + 1
	if len(w.held)+len(text[end:]) > MaxLine {
		end = len(text)
	}
	if end > 0 {
		w.Write(text[:end])
	}
	w.held = append(w.held, text[end:]...)
}

func (w *Writer) show(text []byte) {
	if w.console.tagged {
		for line := range bytes.Lines(text) {
			w.showTagged(line)
		}
	} else if len(text) > 0 {
		w.console.use(w.stream).Write(text)
	}
}

func (w *Writer) showTagged(line []byte) {
	c, endedAlready := w.console, w.broken && line[0] == '\n'
	w.broken = false
	if endedAlready {
		return
	}
	if c.midLine != w {
		c.breakLine()
		fmt.Fprintf(c.use(w.stream), "[%d] ", w.rank)
	}
	c.use(w.stream).Write(line)
	c.midLine = w
	if line[len(line)-1] == '\n' {
		c.midLine = nil
	}
}
