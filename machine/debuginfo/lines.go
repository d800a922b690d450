package debuginfo

import "debug/dwarf"

// lineTable gives the source lines of a unit's code.
type lineTable struct {
	files []*dwarf.LineFile
	rows  rangeIndex[lineRow]
}

type lineRow struct {
	file *dwarf.LineFile
	line int
}

// readLines reads a unit's table up to its first flaw.
func (info *Info) readLines(unit *dwarf.Entry) (table lineTable) {
	offset, _ := number(unit, dwarf.AttrStmtList)
	if offset >= uint64(len(info.lineTables)) || !hasSoundCounts(cursor{info.lineTables[offset:], info.dwarf.Reader().ByteOrder()}) {
		return table
	}
	defer func() {
		recover() // package dwarf trusts a table's indexes of files and folders
		table.rows.sort()
	}()
	lines, err := info.dwarf.LineReader(unit)
	if err != nil || lines == nil {
		return table
	}
	var row dwarf.LineEntry
	for last := (dwarf.LineEntry{EndSequence: true}); lines.Next(&row) == nil; last = row {
		if !last.EndSequence && last.File != nil {
			table.rows.add(lineRow{last.File, last.Line}, [2]uint64{last.Address, row.Address})
		}
	}
	table.files = lines.Files()
	return table
}

// hasSoundCounts reports whether a table can hold as many folders and files as its header claims (DWARF 5, section 6.2.4).
// Package dwarf makes room for them all at once.
func hasSoundCounts(tables cursor) bool {
	header, offsetSize := tables.sized()
	if version := header.fixed(2); version < 5 {
		return version >= 2
	}
	header.take(2 + offsetSize + 5)
	header.take(max(header.fixed(1), 1) - 1) // the lengths of the standard operations
	for range 2 {
		forms := make([]uint64, header.fixed(1))
		for i := range forms {
			header.unsigned() // what it describes
			forms[i] = header.unsigned()
		}
		count := header.unsigned()
		if count*uint64(max(len(forms), 1)) >= uint64(len(header.bytes)) || count >= uint64(len(header.bytes)) {
			return false
		}
		for i := range int(count) * len(forms) {
			known := skipForm(&header, forms[i%len(forms)], offsetSize)
			if !known {
				return false
			}
		}
	}
	return true
}

// skipForm knows the forms that compilers use in the header of a line table.
func skipForm(c *cursor, form, offsetSize uint64) (known bool) {
	const data2, text, data1, textAt, unsigned, data16, lineTextAt = 0x05, 0x08, 0x0b, 0x0e, 0x0f, 0x1e, 0x1f
	switch form {
	case text:
		c.text()
	case textAt, lineTextAt:
		c.take(offsetSize)
	case unsigned:
		c.unsigned()
	case data1:
		c.take(1)
	case data2:
		c.take(2)
	case data16:
		c.take(16)
	default:
		return false
	}
	return true
}

func (t *lineTable) at(address uint64) Location {
	found := Location{Address: address}
	for _, row := range t.rows.at(address) {
		found.File, found.Line = row.file.Name, row.line
	}
	return found
}

func (t *lineTable) callSite(inlined *dwarf.Entry, address uint64) Location {
	site := Location{Address: address}
	file, _ := number(inlined, dwarf.AttrCallFile)
	line, _ := number(inlined, dwarf.AttrCallLine)
	if file < uint64(len(t.files)) && t.files[file] != nil {
		site.File, site.Line = t.files[file].Name, int(line)
	}
	return site
}
