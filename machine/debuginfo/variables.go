package debuginfo

import (
	"debug/dwarf"
	"debug/elf"
	"slices"
)

// Variable is one as a site sees it.
type Variable struct {
	Name string
	Type *Type
	// InScope is false for one of the function's other blocks, whose memory may have another use here.
	InScope bool
	// Dummy says that it is an argument in Fortran, and so only a view of its caller's memory.
	Dummy bool

	address    uint64 // if it is static
	expression []byte
	bounds     []bound
}

// bound is the last index of an array of variable length: an expression for it, or for where it is.
type bound struct {
	expression []byte
	isVariable bool
}

// Site is a call, with what is known there.
type Site struct {
	Address uint64
	// InLibrary says that the code is not the user's. Then it has no variables.
	InLibrary bool
	// IsMain says that no frame lies beyond it.
	IsMain bool
	// Locals are those of the function and of all that is inlined in it; Globals those that its unit mentions.
	Locals, Globals []*Variable

	rules    frameRules
	hasRules bool
}

// Frame is a function's part of a stack, during a call that it has made.
type Frame struct {
	*Site
	// Top is its caller's stack pointer, or 0 if that is unknown.
	Top       uint64
	registers [Columns]uint64
	data      *Data
	memory    Memory
}

// Enter sets a frame to the caller of a function that is about to run its first instruction.
func (d *Data) Enter(f *Frame, registers []uint64, memory Memory) {
	f.registers, f.data, f.memory = [Columns]uint64(registers), d, memory
	f.moveTo(registers[d.info.arch.ReturnAddress])
}

// Caller sets another frame to the caller of this one, if it has any.
func (f *Frame) Caller(caller *Frame) bool {
	info := f.data.info
	if f.IsMain || f.Top <= f.registers[info.arch.Stack] || f.rules.savedAt[f.rules.returnColumn] == 0 {
		return false
	}
	*caller = *f
	for column, distance := range &f.rules.savedAt {
		caller.registers[column] = info.saved(f.memory, f.Top, distance, f.registers[column])
	}
	caller.registers[info.arch.Stack] = f.Top
	returnAddress := caller.registers[f.rules.returnColumn]
	if site := info.arch.CallSite(returnAddress); info.codeAt(site) == nil || !info.stepAt(site).inCall {
		return false
	}
	caller.moveTo(returnAddress)
	return true
}

func (f *Frame) moveTo(returnAddress uint64) {
	arch := f.data.info.arch
	f.Site, f.Top = f.data.SiteAt(arch.CallSite(returnAddress)), 0
	if f.hasRules {
		f.Top = (f.registers[f.rules.base] + uint64(f.rules.offset)) & arch.Word().Mask()
	}
}

// SiteAt returns what is known at an address in the code.
func (d *Data) SiteAt(address uint64) *Site {
	site, known := d.sites.Load(address)
	if !known {
		site, _ = d.sites.LoadOrStore(address, d.readSite(address))
	}
	return site.(*Site)
}

func (d *Data) readSite(address uint64) *Site {
	d.lock.Lock()
	defer d.lock.Unlock()
	info, site := d.info, &Site{Address: address, IsMain: d.info.inMain(address)}
	info.lock.Lock()
	site.rules, site.hasRules = info.rulesAt(address)
	info.lock.Unlock()
	u := info.unitHolding(address)
	if u == nil {
		site.InLibrary = info.InLibrary(Location{Function: info.symbolAt(address | info.arch.CodeTag).Name})
		return site
	}
	site.InLibrary = info.InLibrary(Location{File: plainName(u.entry)})
	if site.InLibrary {
		return site
	}
	c := d.contentsOf(u)
	if c.globals == nil {
		for _, entry := range c.variables {
			if v := d.readGlobal(entry); v.address != 0 {
				c.globals = append(c.globals, v)
			}
		}
	}
	site.Globals = c.globals
	for _, function := range c.functions.at(address) {
		if base, _ := function.Val(dwarf.AttrFrameBase).([]byte); slices.Equal(base, []byte{opFrameAddress}) {
			d.addLocals(site, u, function)
		}
	}
	return site
}

// local is a function's variable, apart from any site.
type local struct {
	Variable
	entry *dwarf.Entry
	block *block // nil for the function's own
}

// block is a lexical one or an inlined call.
type block struct {
	ranges [][2]uint64
	outer  *block
}

func (b *block) holds(address uint64) bool {
	return b == nil || slices.ContainsFunc(b.ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] }) && b.outer.holds(address)
}

func (d *Data) addLocals(site *Site, u *unit, function *dwarf.Entry) {
	locals, known := d.locals[function]
	if !known {
		locals = d.appendLocals(nil, d.info.walkFrom(function.Offset), nil, 0)
		d.locals[function] = locals
	}
	for i := range locals {
		l := &locals[i]
		expression, inScope := d.expressionAt(l.entry, u, site.Address), l.block.holds(site.Address)
		if expression == nil && !inScope {
			continue
		}
		v := l.Variable
		v.expression, v.InScope = expression, inScope
		for _, dimension := range v.Type.bounds {
			v.bounds = append(v.bounds, d.readBound(dimension, u, site.Address))
		}
		site.Locals = append(site.Locals, &v)
	}
}

func (d *Data) appendLocals(locals []local, w *walk, within *block, depth int) []local {
	if depth > maxTypeDepth {
		return locals
	}
	for entry := range w.children {
		switch entry.Tag {
		case dwarf.TagVariable, dwarf.TagFormalParameter:
			v := d.readVariable(entry)
			v.Dummy = entry.Tag == dwarf.TagFormalParameter && d.isFortran(entry.Offset)
			locals = append(locals, local{*v, entry, within})
		case dwarf.TagCommonDwarfBlock:
			locals = d.appendLocals(locals, w, within, depth+1)
		case dwarf.TagLexDwarfBlock, dwarf.TagInlinedSubroutine:
			locals = d.appendLocals(locals, w, &block{d.info.rangesOf(entry), within}, depth+1)
		}
	}
	return locals
}

// readBound knows only the arrays of C, which start at 0.
func (d *Data) readBound(dimension *dwarf.Entry, u *unit, address uint64) bound {
	if d.isFortran(dimension.Offset) {
		return bound{}
	}
	if variable := d.info.referent(dimension, dwarf.AttrUpperBound); variable != nil {
		return bound{d.expressionAt(variable, u, address), true}
	}
	expression, _ := dimension.Val(dwarf.AttrUpperBound).([]byte)
	return bound{expression: expression}
}

// readVariable takes the name and the type from the declaration or the inlined original, if need be.
func (d *Data) readVariable(entry *dwarf.Entry) *Variable {
	v := &Variable{Type: &Type{}, InScope: true}
	for typed, origins := false, 0; entry != nil && origins < maxOrigins && (!typed || v.Name == ""); origins++ {
		if v.Name == "" {
			v.Name = plainName(entry)
		}
		if !typed && entry.Val(dwarf.AttrType) != nil {
			v.Type, typed = d.typeOf(entry, 0), true
		}
		entry = d.info.referent(entry, dwarf.AttrAbstractOrigin, dwarf.AttrSpecification)
	}
	return v
}

// readGlobal finds one that another unit defines by its symbol.
func (d *Data) readGlobal(entry *dwarf.Entry) *Variable {
	v, arch := d.readVariable(entry), d.info.arch
	if expression, _ := entry.Val(dwarf.AttrLocation).([]byte); len(expression) == 1+arch.WordSize() && expression[0] == opAddress {
		v.address = arch.Number(expression[1:])
	} else if entry.Val(dwarf.AttrDeclaration) != nil {
		name, mangled := entry.Val(dwarf.AttrLinkageName).(string)
		if !mangled {
			name = v.Name
		}
		if i := slices.IndexFunc(d.objects, func(s elf.Symbol) bool { return s.Name == name && elf.ST_BIND(s.Info) != elf.STB_LOCAL }); i >= 0 {
			v.address = d.objects[i].Value
		}
	}
	return v
}
