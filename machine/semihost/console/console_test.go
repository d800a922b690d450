package console

import (
	"strings"
	"testing"
	"testing/iotest"
)

func connect(c *Console) *Terminal {
	t := new(Terminal)
	c.Connect(t)
	return t
}

func TestOnlyAFlushLetsAnotherRankIntoALine(t *testing.T) {
	var shown strings.Builder
	c := New(Config{Stdout: &shown, Tagged: true})
	first, second := &connect(c).Writers[0], &connect(c).Writers[0]
	first.WriteLines([]byte("held "))
	second.Write([]byte("flushed"))
	first.WriteLines([]byte("back\n"))
	second.Write([]byte("\n"))
	if err := c.Flush(); err != nil || shown.String() != "[1] flushed\n[0] held back\n" {
		t.Errorf("got %q, %v", &shown, err)
	}
}

func TestReadsEndWithTheTextsLines(t *testing.T) {
	c := New(Config{Stdin: iotest.OneByteReader(strings.NewReader("one\ntwo\n")), Interactive: true})
	ranks := []*Terminal{connect(c), connect(c), connect(c)}
	ranks[0].CopyInput()
	ranks[1].CopyInput()
	for _, read := range []struct {
		rank int
		want string
	}{{0, "one\n"}, {0, "two\n"}, {1, "one\n"}, {2, ""}} {
		buffer := make([]byte, 16)
		size, err := ranks[read.rank].Read(buffer, false)
		if string(buffer[:size]) != read.want || (err != nil) != (size == 0) {
			t.Errorf("rank %d got %q, %v", read.rank, buffer[:size], err)
		}
	}
}
