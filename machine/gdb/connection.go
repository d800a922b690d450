package gdb

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"net"
	"slices"
)

// connection is one client's. A goroutine reads from it all the time, so that an
// interrupt is heard while the machine runs.
type connection struct {
	net.Conn
	arrivals chan arrival // closed once the client has gone
	hangUp   context.CancelFunc
	// acknowledges is set until the client turns acknowledgements off.
	acknowledges bool
	lastSent     []byte
}

// newConnection calls interrupt when the client asks for a stop, or goes away.
func newConnection(ctx context.Context, socket net.Conn, interrupt func()) *connection {
	ctx, hangUp := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { socket.Close() })
	c := &connection{Conn: socket, arrivals: make(chan arrival, 1), hangUp: hangUp, acknowledges: true}
	go func() {
		defer close(c.arrivals)
		in := bufio.NewReader(socket)
		// A web page can make a browser send packets to this port, but only after a line of HTTP.
		if first, _ := in.Peek(1); !bytes.ContainsAny(first, "+-$\x03") {
			return
		}
		for ctx.Err() == nil {
			next, err := receive(in)
			if err != nil || next.kind == interruptAsked {
				interrupt()
			}
			if err != nil {
				return
			}
			select {
			case c.arrivals <- next:
			case <-ctx.Done():
			}
		}
	}()
	return c
}

// next returns the next sound packet, or false if none will come.
func (c *connection) next() (string, bool) {
	for next := range c.arrivals {
		switch {
		case next.kind == packetArrived:
			c.acknowledge([]byte("+"))
			return next.text, true
		case next.kind == packetGarbled:
			c.acknowledge([]byte("-"))
		case next.kind == resendAsked:
			c.acknowledge(c.lastSent)
		}
	}
	return "", false
}

func (c *connection) acknowledge(text []byte) {
	if c.acknowledges {
		c.Write(text)
	}
}

// send leaves any error for the reader to find.
func (c *connection) send(text string) {
	c.lastSent = frame(text)
	c.Write(c.lastSent)
}

// print shows text on the client's console. The client must be waiting for a stop, or for a command's end.
func (c *connection) print(text string) {
	const piece = 128
	for part := range slices.Chunk([]byte(text), piece) {
		c.send("O" + hex.EncodeToString(part))
	}
}
