package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/coremesh/coremesh/machine/image"
)

// Data finds a program's variables and their types. It reads only the units that it is asked about.
type Data struct {
	objects       []elf.Symbol // in order of address
	sites         sync.Map     // by address
	locationLists func() []byte

	lock     sync.Mutex
	info     *Info
	types    map[dwarf.Offset]*Type
	contents map[*unit]*contents
	locals   map[*dwarf.Entry][]local // by function
}

// contents is what a unit has outside its functions.
type contents struct {
	functions rangeIndex[*dwarf.Entry]
	variables []*dwarf.Entry
	structs   map[string]*dwarf.Entry
	globals   []*Variable // once a site has needed them
}

// NewData reads what a program says about itself.
func NewData(im *image.Image) *Data {
	d := &Data{info: New(im), types: map[dwarf.Offset]*Type{}, contents: map[*unit]*contents{}, locals: map[*dwarf.Entry][]local{}}
	for _, s := range im.Symbols() {
		if elf.ST_TYPE(s.Info) == elf.STT_OBJECT && s.Size != 0 {
			d.objects = append(d.objects, s)
		}
	}
	slices.SortFunc(d.objects, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Name, b.Name))
	})
	d.locationLists = sync.OnceValue(func() []byte {
		if im.File.Section(".debug_loc") != nil { // the lists of DWARF 4, and a variable does not say which it means
			return nil
		}
		return debugSection(im.File, "loclists")
	})
	return d
}

// ObjectAt returns the symbol of the static data at an address.
func (d *Data) ObjectAt(address uint64) (elf.Symbol, bool) {
	i := sort.Search(len(d.objects), func(i int) bool { return d.objects[i].Value > address })
	if i == 0 || address-d.objects[i-1].Value >= d.objects[i-1].Size {
		return elf.Symbol{}, false
	}
	return d.objects[i-1], true
}

// Here is that of Info.
func (d *Data) Here(address uint64) Location {
	d.lock.Lock()
	defer d.lock.Unlock()
	return d.info.Here(address)
}

// Struct returns a struct from the units whose names hold some text, or nil.
func (d *Data) Struct(units, name string) (found *Type) {
	d.search(units, func(c *contents) bool {
		if entry := c.structs[name]; entry != nil {
			found = d.readType(entry, 0)
		}
		return found != nil
	})
	return found
}

// Static likewise returns the address and the type of a variable.
func (d *Data) Static(units, name string) (address uint64, found *Type) {
	d.search(units, func(c *contents) bool {
		for _, entry := range c.variables {
			if plainName(entry) == name {
				v := d.readGlobal(entry)
				address, found = v.address, v.Type
			}
		}
		return address != 0
	})
	return address, found
}

func (d *Data) search(units string, finds func(*contents) bool) {
	d.lock.Lock()
	defer d.lock.Unlock()
	for _, u := range d.info.units {
		if strings.Contains(plainName(u.entry), units) && finds(d.contentsOf(u)) {
			return
		}
	}
}

// contentsOf skips the types and the declarations, which are most of a unit of C++.
func (d *Data) contentsOf(u *unit) *contents {
	if d.contents[u] == nil {
		d.contents[u] = &contents{structs: map[string]*dwarf.Entry{}}
		d.gather(d.contents[u], d.info.walkFrom(u.entry.Offset), d.isFortran(u.entry.Offset), 0)
		d.contents[u].functions.sort()
	}
	return d.contents[u]
}

func (d *Data) gather(c *contents, w *walk, fortran bool, depth int) {
	parent := w.last
	for entry := range w.children {
		switch entry.Tag {
		case dwarf.TagVariable:
			if parent.Tag != dwarf.TagSubprogram {
				c.variables = append(c.variables, entry)
			}
		case dwarf.TagStructType:
			if entry.Children {
				c.structs[plainName(entry)] = entry
			}
		case dwarf.TagSubprogram:
			if ranges := d.info.rangesOf(entry); len(ranges) > 0 && ranges[0][0] != 0 { // else the linker has dropped it
				c.functions.add(entry, ranges...)
			}
		}
		nests := entry.Tag == dwarf.TagNamespace || entry.Tag == dwarf.TagModule || entry.Tag == dwarf.TagSubprogram && fortran
		if nests && depth < maxTypeDepth {
			d.gather(c, w, fortran, depth+1)
		}
	}
}

// isFortran says so of the unit that has an entry.
func (d *Data) isFortran(offset dwarf.Offset) bool {
	i, _ := slices.BinarySearchFunc(d.info.units, offset+1, func(u *unit, at dwarf.Offset) int { return cmp.Compare(u.entry.Offset, at) })
	if i == 0 {
		return false
	}
	language, _ := number(d.info.units[i-1].entry, dwarf.AttrLanguage)
	const fortran77, fortran90, fortran95, fortran03, fortran08 = 0x07, 0x08, 0x0e, 0x22, 0x23
	return slices.Contains([]uint64{fortran77, fortran90, fortran95, fortran03, fortran08}, language)
}
