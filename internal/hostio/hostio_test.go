package hostio

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStalledStreamIsGivenUpOnlyAfterTheStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		defer reader.Close()
		stop := make(chan struct{})
		time.AfterFunc(time.Hour, func() { close(stop) })
		go func() { // a slow reader, which takes one piece
			time.Sleep(time.Hour + grace/2)
			io.CopyN(io.Discard, reader, pieceSize)
		}()
		if size, err := NewWriter(writer, stop).Write(make([]byte, 2*pieceSize)); size != pieceSize || !errors.Is(err, ErrAbandoned) {
			t.Errorf("%d bytes were written (%v)", size, err)
		}
		silent, source := io.Pipe()
		defer source.Close()
		if _, err := (&Reader{Source: silent, Stop: stop}).Read(make([]byte, 1)); !errors.Is(err, ErrAbandoned) {
			t.Errorf("the read gives %v", err)
		}
	})
}
