package console

import (
	"bufio"
	"bytes"
	"strings"

	"github.com/coremesh/coremesh/internal/hostio"
)

const inputBuffer = 64 << 10

// input is the host's standard input. Where a read ends depends on the text alone,
// never on how the host cuts the stream, so that counts repeat.
type input struct {
	source      hostio.Reader
	buffered    *bufio.Reader
	console     *Console
	interactive bool
	kept        []byte // for the processes that each read all of it
}

func newInput(config Config, console *Console) *input {
	in := &input{console: console, interactive: config.Interactive || hostio.IsLive(config.Stdin)}
	in.source.Source = config.Stdin
	if config.Stdin == nil {
		in.source.Source = strings.NewReader("")
	}
	in.buffered = bufio.NewReaderSize(&in.source, inputBuffer)
	return in
}

// read stops short only at the end of the input or, if asked, of a line.
func (in *input) read(buffer []byte, byLine bool) (size int, err error) {
	byLine = byLine || in.interactive
	for ended := false; size < len(buffer) && !ended; {
		if in.buffered.Buffered() == 0 {
			in.console.Flush() // the other end may be waiting for it; an error stays for the next flush
			if _, err := in.buffered.Peek(1); err != nil {
				return size, err
			}
		}
		text, _ := in.buffered.Peek(min(in.buffered.Buffered(), len(buffer)-size))
		if end := bytes.IndexByte(text, '\n'); byLine && end >= 0 {
			text, ended = text[:end+1], true
		}
		size += copy(buffer[size:], text)
		in.buffered.Discard(len(text))
	}
	return size, nil
}

// readCopy is read for one of several readers, which has had so many bytes.
func (in *input) readCopy(buffer []byte, offset int, byLine bool) (int, error) {
	text := in.kept[offset:min(len(in.kept), offset+len(buffer))]
	if end := bytes.IndexByte(text, '\n'); (byLine || in.interactive) && end >= 0 {
		return copy(buffer, text[:end+1]), nil
	}
	rest := buffer[copy(buffer, text):]
	size, err := in.read(rest, byLine)
	in.kept = append(in.kept, rest[:size]...)
	return len(text) + size, err
}
