package addrspace

import (
	"math/rand/v2"
	"testing"

	"github.com/coremesh/coremesh/translate/cpu"
)

// noRAM stands in where the content of pages does not matter.
type noRAM struct{}

func (noRAM) Writable(address, size uint64) ([]byte, error) { return nil, nil }

func pagesFrom(first, count uint64) cpu.Range {
	return cpu.Range{Start: first * PageSize, End: (first + count) * PageSize}
}

func newSpace(pages uint64) *Space {
	return new(New(noRAM{}, pagesFrom(1, pages-1), func() bool { return false }))
}

// pageModel has for each page one more than its Protection, or 0 if it is vacant.
type pageModel [64]Protection

func (m *pageModel) set(r cpu.Range, value Protection) {
	for page := r.Start / PageSize; page < r.End/PageSize; page++ {
		m[page] = value
	}
}

func (m *pageModel) highestGap(count uint64) cpu.Range {
	for page, vacant := uint64(len(m)-1), uint64(0); page > 0; page-- {
		vacant++
		if m[page] != 0 {
			vacant = 0
		} else if vacant == count {
			return pagesFrom(page, count)
		}
	}
	return cpu.Range{}
}

func (m *pageModel) check(t *testing.T, s *Space) {
	runs := 0
	for page := uint64(1); page < uint64(len(m)); page++ {
		r := pagesFrom(page, 1)
		got, mapped := s.At(r.Start)
		if mapped != (m[page] != 0) || mapped && got.Protection != m[page]-1 ||
			s.Allows(r, Read) != (m[page] > 1) || s.Allows(r, Write) != (m[page] > 1+Read) {
			t.Fatalf("page %d is wrong in %v, want %v", page, s.Mappings(), m)
		}
		if mapped && m[page] != m[page-1] {
			runs++
		}
	}
	if len(s.Mappings()) != runs {
		t.Fatalf("%v are not joined into %d", s.Mappings(), runs)
	}
}

func TestMappingsAgreeWithATableOfPages(t *testing.T) {
	var model pageModel
	const pages = uint64(len(model))
	s, random := newSpace(pages), rand.New(rand.NewPCG(1, 0))
	s.TrackRights(pagesFrom(0, pages), make([]byte, pages+1))
	for range 20_000 {
		count, protection := 1+random.Uint64N(5), Protection(random.IntN(4))
		switch r := pagesFrom(1+random.Uint64N(pages-count), count); random.IntN(5) {
		case 0, 1:
			found, err := s.Find(r.Size())
			if want := model.highestGap(count); found != want {
				t.Fatalf("found %x (%v) among %v, want %x", found, err, s.Mappings(), want)
			}
			if err == nil {
				s.Map(Mapping{Range: found, Protection: protection})
				model.set(found, 1+protection)
			}
		case 2:
			s.Map(Mapping{Range: r, Protection: protection})
			model.set(r, 1+protection)
		case 3:
			s.Unmap(r)
			model.set(r, 0)
		case 4:
			if !s.HasHole(r) {
				s.Protect(r, protection)
				model.set(r, 1+protection)
			}
		}
		model.check(t, s)
	}
}

func TestTheNumberOfMappingsIsBounded(t *testing.T) {
	s := newSpace(2 * maxMappings)
	for i := range maxMappings + 1 {
		r, _ := s.Find(PageSize)
		err := s.Map(Mapping{Range: r, Protection: Protection(i % 2)})
		if (err == nil) != (i < maxMappings) {
			t.Fatalf("mapping %d: %v", i, err)
		}
	}
}
