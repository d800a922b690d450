package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"fmt"
	"strings"
	"sync"
)

// Kind says what a type's bytes hold.
type Kind uint8

const (
	// Opaque bytes may hold anything: a union, a bit field, a string, or a type that is only declared.
	Opaque Kind = iota
	Void
	Integer
	Float
	Pointer
	// Array has all of its dimensions in one. A complex number is one too.
	Array
	Struct
)

// Type is the layout of a type of C, C++ or Fortran. Package dwarf's own knows neither
// Fortran's bounds and descriptors nor base classes.
type Type struct {
	Name string
	Kind Kind
	// Size is 0 if it is not known before the run.
	Size    uint64
	Element *Type // of an array
	Members []Member
	// Values holds those of an enumeration.
	Values map[string]int64

	// An array of variable length has so many elements, times one more than each of the bounds.
	elements uint64
	bounds   []*dwarf.Entry
	target   func() *Type
	// parts counts its members and all of theirs.
	parts int
}

// Target returns what a pointer points to. That of any other type is opaque.
func (t *Type) Target() *Type {
	if t.target == nil {
		return &Type{}
	}
	return t.target()
}

// Member is a part of a struct. A base class is one without a name.
type Member struct {
	Name   string
	Offset uint64
	*Type
}

// Member finds one by its name, also within those that have none. Else it returns one without a type.
func (t *Type) Member(name string) Member {
	for _, m := range t.Members {
		if m.Name == name {
			return m
		}
		if m.Name != "" {
			continue
		}
		if inner := m.Member(name); inner.Type != nil {
			return Member{name, m.Offset + inner.Offset, inner.Type}
		}
	}
	return Member{}
}

// The encodings of base types that are no integers.
const encodingComplex, encodingFloat = 3, 4

// A type is opaque if it lies so deep within others, or has so many parts. A few entries can describe far more.
const maxTypeDepth, maxParts = 64, 1 << 16

// typeOf returns the type that an entry refers to. It needs the lock.
func (d *Data) typeOf(entry *dwarf.Entry, depth int) *Type {
	offset, typed := entry.Val(dwarf.AttrType).(dwarf.Offset)
	if !typed {
		return &Type{Name: "void", Kind: Void}
	}
	if d.types[offset] == nil {
		d.types[offset] = &Type{} // which is what it sees of itself, if a damaged file closes a loop
		if definition := d.info.referent(entry, dwarf.AttrType); definition != nil && depth < maxTypeDepth {
			d.types[offset] = d.readType(definition, depth+1)
		}
	}
	return d.types[offset]
}

func (d *Data) readType(entry *dwarf.Entry, depth int) *Type {
	t := &Type{Name: plainName(entry)}
	t.Size, _ = number(entry, dwarf.AttrByteSize)
	switch entry.Tag {
	case dwarf.TagBaseType:
		t.Kind = Integer
		if encoding, _ := number(entry, dwarf.AttrEncoding); encoding == encodingFloat {
			t.Kind = Float
		} else if encoding == encodingComplex {
			t.Kind, t.Element = Array, &Type{Name: t.Name, Kind: Float, Size: t.Size / 2}
		}
	case dwarf.TagEnumerationType:
		t.Name, t.Kind, t.Values = "enum "+t.Name, Integer, map[string]int64{}
		for value := range d.info.children(entry) {
			t.Values[plainName(value)], _ = value.Val(dwarf.AttrConstValue).(int64)
		}
	case dwarf.TagPointerType, dwarf.TagReferenceType, dwarf.TagRvalueReferenceType:
		return d.pointerTo(entry)
	case dwarf.TagTypedef, dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagRestrictType, dwarf.TagAtomicType:
		named := *d.typeOf(entry, depth)
		if named.Kind == Struct {
			named.Name = cmp.Or(t.Name, named.Name)
		}
		return &named
	case dwarf.TagArrayType:
		return d.readArray(entry, depth)
	case dwarf.TagStructType, dwarf.TagClassType:
		d.readMembers(t, entry, depth)
	case dwarf.TagUnionType:
		for child := range d.info.children(entry) {
			if child.Tag == dwarf.TagMember && child.Val(dwarf.AttrDeclaration) == nil {
				t.Members = append(t.Members, Member{plainName(child), 0, d.typeOf(child, depth)})
			}
		}
	}
	for _, member := range t.Members {
		t.parts += 1 + member.parts
	}
	if t.parts > maxParts || t.Members != nil && t.Size == 0 {
		return &Type{Name: t.Name, Size: t.Size}
	}
	return t
}

func (d *Data) pointerTo(entry *dwarf.Entry) *Type {
	return &Type{Name: "pointer", Kind: Pointer, Size: uint64(d.info.arch.WordSize()), target: sync.OnceValue(func() *Type {
		d.lock.Lock()
		defer d.lock.Unlock()
		return d.typeOf(entry, 0)
	})}
}

func (d *Data) readArray(entry *dwarf.Entry, depth int) *Type {
	if entry.Val(dwarf.AttrDataLocation) != nil { // Fortran's descriptor, which begins with the address
		return d.pointerTo(entry)
	}
	element := d.typeOf(entry, depth)
	t := &Type{Name: element.Name, Kind: Array, Element: element, elements: 1, parts: element.parts}
	var name strings.Builder
	for dimension := range d.info.children(entry) {
		lower, given := number(dimension, dwarf.AttrLowerBound)
		if !given && d.isFortran(entry.Offset) {
			lower = 1
		}
		count, counted := number(dimension, dwarf.AttrCount)
		if upper, bounded := number(dimension, dwarf.AttrUpperBound); bounded && (given || dimension.Val(dwarf.AttrLowerBound) == nil) {
			count, counted = upper+1-lower, true
		}
		if counted {
			t.elements *= count
			fmt.Fprintf(&name, "[%d]", count)
		} else {
			t.bounds = append(t.bounds, dimension)
			name.WriteString("[]")
		}
	}
	t.Name += name.String()
	if t.bounds == nil {
		t.Size = t.elements * element.Size
	}
	return t
}

func (d *Data) readMembers(t *Type, entry *dwarf.Entry, depth int) {
	if entry.Val(dwarf.AttrDeclaration) != nil {
		return
	}
	t.Name, t.Kind = "struct "+t.Name, Struct
	for child := range d.info.children(entry) {
		if child.Tag != dwarf.TagMember && child.Tag != dwarf.TagInheritance || child.Val(dwarf.AttrDeclaration) != nil {
			continue
		}
		offset, placed := number(child, dwarf.AttrDataMemberLoc)
		if !placed || child.Val(dwarf.AttrBitSize) != nil { // a virtual base, or a bit field
			t.Kind, t.Members = Opaque, nil
			return
		}
		if member := d.typeOf(child, depth); member.Kind != Struct || member.Members != nil {
			t.Members = append(t.Members, Member{plainName(child), offset, member})
		}
	}
}
