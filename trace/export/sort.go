package export

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math/bits"
	"os"
	"unsafe"
)

const (
	// runLength is the number of marks that are sorted in memory.
	runLength = 1 << 18
	markSize  = int(unsafe.Sizeof(mark{}))
	runBuffer = 32 << 10
	digitBits = 11
)

// eachSortedMark visits the marks that keep accepts in order of time, or of lane and then time.
// Marks that tie stay in the order of their events. What does not fit in memory goes to a scratch file.
func (in *source) eachSortedMark(byLane bool, keep func(*mark) bool, visit func(*mark)) error {
	s := sorter{byLane: byLane, folder: in.scratch}
	defer s.close()
	err := in.eachMark(func(m *mark) {
		if keep(m) {
			s.add(m)
		}
	})
	if err != nil || s.err != nil {
		return cmp.Or(err, s.err)
	}
	if s.file == nil {
		s.drain(visit)
		return nil
	}
	s.spill()
	return cmp.Or(s.err, s.merge(in, visit))
}

type sorter struct {
	byLane      bool
	marks       []mark
	keys, spare []sortKey

	folder string
	file   *os.File
	// ends holds the offset in file at which each sorted run ends.
	ends []int64
	err  error
}

type sortKey struct {
	key   uint64
	index int
}

func (s *sorter) add(m *mark) {
	s.marks = append(s.marks, *m)
	if len(s.marks) == runLength {
		s.spill()
	}
}

func (s *sorter) drain(visit func(*mark)) {
	s.keys = s.keys[:0]
	for i := range s.marks {
		s.keys = append(s.keys, sortKey{uint64(s.marks[i].time), i})
	}
	s.sortKeys()
	if s.byLane {
		for i := range s.keys {
			s.keys[i].key = uint64(s.marks[s.keys[i].index].lane)
		}
		s.sortKeys()
	}
	for _, k := range s.keys {
		visit(&s.marks[k.index])
	}
	s.marks = s.marks[:0]
}

// sortKeys is a radix sort, which is stable, over the bits in which the keys differ.
func (s *sorter) sortKeys() {
	var differing uint64
	for _, k := range s.keys {
		differing |= k.key ^ s.keys[0].key
	}
	s.spare = append(s.spare[:0], s.keys...)
	for shift := bits.TrailingZeros64(differing); shift < bits.Len64(differing); shift += digitBits {
		var next [1 << digitBits]int
		for _, k := range s.keys {
			next[k.key>>shift%(1<<digitBits)]++
		}
		start := 0
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, k := range s.keys {
			place := &next[k.key>>shift%(1<<digitBits)]
			s.spare[*place] = k
			*place++
		}
		s.keys, s.spare = s.spare, s.keys
	}
}

// bytes returns the mark's own memory, which holds no pointer.
func (m *mark) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(m)), markSize) }

func (s *sorter) spill() {
	if s.file == nil && s.err == nil {
		s.file, s.err = os.CreateTemp(s.folder, ".coremesh-sort")
		if s.err == nil {
			s.err = os.Remove(s.file.Name()) // so that not even a kill leaves it behind
		}
	}
	if s.err != nil {
		s.marks = s.marks[:0]
		return
	}
	out := bufio.NewWriterSize(s.file, writeSize)
	s.drain(func(m *mark) { out.Write(m.bytes()) })
	flushErr := out.Flush()
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.ends, s.err = append(s.ends, end), cmp.Or(flushErr, err)
}

func (s *sorter) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// run is a sorted part of the scratch file, and head its least mark that is not yet merged.
type run struct {
	head  mark
	in    *bufio.Reader
	index int
}

func (s *sorter) before(a, b *run) bool {
	if s.byLane && a.head.lane != b.head.lane {
		return a.head.lane < b.head.lane
	}
	return a.head.time < b.head.time || a.head.time == b.head.time && a.index < b.index
}

func (s *sorter) merge(in *source, visit func(*mark)) error {
	var heap []*run
	start := int64(0)
	for index, end := range s.ends {
		r := &run{in: bufio.NewReaderSize(io.NewSectionReader(s.file, start, end-start), runBuffer), index: index}
		if _, err := io.ReadFull(r.in, r.head.bytes()); err == nil {
			heap = append(heap, r)
		} else if !errors.Is(err, io.EOF) {
			return err
		}
		start = end
	}
	for i := len(heap) / 2; i >= 0; i-- {
		s.sink(heap, i)
	}
	for count := 0; len(heap) > 0; count++ {
		if count%eventsPerLook == 0 && in.ctx.Err() != nil {
			return in.ctx.Err()
		}
		first := heap[0]
		visit(&first.head)
		if _, err := io.ReadFull(first.in, first.head.bytes()); err == io.EOF {
			heap[0] = heap[len(heap)-1]
			heap = heap[:len(heap)-1]
		} else if err != nil {
			return err
		}
		s.sink(heap, 0)
	}
	return nil
}

func (s *sorter) sink(heap []*run, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && s.before(heap[child+1], heap[child]) {
			child++
		}
		if !s.before(heap[child], heap[i]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}
