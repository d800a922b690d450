package debuginfo

import (
	"debug/dwarf"
)

// localArray is an array or a structure on the stack.
type localArray struct {
	line int
	// distance is from the frame's address, or 0 if that is unknown.
	distance int64
}

// localArrays returns those of the function at an address, and of all that are inlined into it.
func (info *Info) localArrays(address uint64) (arrays []localArray) {
	u := info.readUnitHolding(address)
	if u == nil {
		return nil
	}
	functions := u.functionsAt(address)
	if len(functions) == 0 {
		return nil
	}
	for entry := range info.walkFrom(functions[0].Offset).descendants {
		if entry.Tag != dwarf.TagVariable {
			continue
		}
		expression, _ := entry.Val(dwarf.AttrLocation).([]byte)
		location, array := cursor{expression, info.arch.ByteOrder()}, localArray{line: info.arrayLine(entry)}
		op := location.fixed(1)
		if op == opFrameOffset {
			array.distance = location.signed()
		}
		if array.line != 0 && op != opAddress {
			arrays = append(arrays, array)
		}
	}
	return arrays
}

// arrayLine follows a variable to its type, past qualifiers and names.
func (info *Info) arrayLine(entry *dwarf.Entry) (line int) {
	for range maxOrigins {
		if declared, ok := entry.Val(dwarf.AttrDeclLine).(int64); ok && line == 0 {
			line = int(declared)
		}
		switch entry.Tag {
		case dwarf.TagArrayType, dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
			return line
		case dwarf.TagPointerType, dwarf.TagReferenceType:
			return 0
		}
		entry = info.referent(entry, dwarf.AttrType, dwarf.AttrAbstractOrigin)
		if entry == nil {
			break
		}
	}
	return 0
}
