package semihost

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
)

const (
	consoleBuffer = 64 << 10
	// maxLine bounds an unfinished line; a longer one is written in pieces.
	maxLine = 16 << 20
)

// console carries the guests' two output streams, and keeps the order between them.
type console struct {
	streams [2]*bufio.Writer
	last    int
	tagged  bool
}

func newConsole(config Config) *console {
	c := &console{tagged: config.TagOutput}
	for i, stream := range []io.Writer{config.Stdout, config.Stderr} {
		if stream == nil {
			stream = io.Discard
		}
		c.streams[i] = bufio.NewWriterSize(stream, consoleBuffer)
	}
	return c
}

// use returns a stream for writing. It keeps its first error for flush.
func (c *console) use(stream int) *bufio.Writer {
	if stream != c.last {
		c.streams[c.last].Flush()
		c.last = stream
	}
	return c.streams[stream]
}

func (c *console) flush() error { return cmp.Or(c.streams[0].Flush(), c.streams[1].Flush()) }

// lineWriter is one rank's end of a console stream.
type lineWriter struct {
	console      *console
	rank, stream int
	unfinished   []byte
	begun        bool // the line's start has been shown
}

func (w *lineWriter) write(text []byte) {
	end := bytes.LastIndexByte(text, '\n') + 1
	for line := range bytes.Lines(text[:end]) {
		w.show(line)
		w.begun = false
	}
	if rest := text[end:]; len(w.unfinished)+len(rest) > maxLine {
		w.show(rest)
	} else {
		w.unfinished = append(w.unfinished, rest...)
	}
}

// show writes what there is of the current line, and more.
func (w *lineWriter) show(more []byte) {
	if len(w.unfinished)+len(more) == 0 {
		return
	}
	out := w.console.use(w.stream)
	if w.console.tagged && !w.begun {
		fmt.Fprintf(out, "[%d] ", w.rank)
	}
	out.Write(w.unfinished)
	out.Write(more)
	w.unfinished, w.begun = w.unfinished[:0], true
}

// showUnfinishedLines adds a line end only where the next tag needs one.
func (p *Process) showUnfinishedLines() {
	for i := range p.output {
		w := &p.output[i]
		if w.show(nil); w.begun && w.console.tagged {
			w.write([]byte{'\n'})
		}
	}
}
