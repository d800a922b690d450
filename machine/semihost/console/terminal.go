package console

import "io"

// Terminal is one rank's ends of the standard streams.
type Terminal struct {
	// Writers are the standard output and error.
	Writers [2]Writer

	console *Console
	// copies says that it reads all of the input, whatever its rank, and copied how many bytes it has.
	copies      bool
	copied      int
	printedOnce uint64 // its calls of PrintOnce
}

// Connect makes a zero Terminal that of the next rank.
func (c *Console) Connect(t *Terminal) {
	t.console = c
	for stream := range t.Writers {
		t.Writers[stream] = Writer{console: c, rank: len(c.terminals), stream: stream}
	}
	c.terminals = append(c.terminals, t)
}

// Alone reports whether no other rank could tear the terminal's lines.
func (t *Terminal) Alone() bool { return len(t.console.terminals) == 1 }

// CopyInput gives the rank all of the input. Otherwise only rank 0 gets any.
func (t *Terminal) CopyInput() { t.copies = true }

// Read stops short only at the end of the input or, if asked or if the input is interactive, of a line.
func (t *Terminal) Read(buffer []byte, byLine bool) (int, error) {
	c := t.console
	if t != c.terminals[0] && !t.copies {
		return 0, io.EOF
	}
	t.showHeld() // the prompt of firmware
	if !t.copies {
		return c.input.read(buffer, byLine)
	}
	size, err := c.input.readCopy(buffer, t.copied, byLine)
	t.copied += size
	return size, err
}

func (t *Terminal) showHeld() {
	for i := range t.Writers {
		t.Writers[i].Write(nil)
	}
}

// PrintOnce is for ranks that all print the same texts, and of which any may be lost: only the first to come to a text prints it.
func (t *Terminal) PrintOnce(stream int, text []byte) {
	c := t.console
	t.printedOnce++
	if t.printedOnce > c.printedOnce {
		c.printedOnce++
		// One rank's writer takes them all, since different ranks may bring the parts of a line.
		c.terminals[0].Writers[stream].Write(text)
	}
}
