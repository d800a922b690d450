package debuginfo

import (
	"encoding/binary"
	"slices"
)

// Columns is how many registers unwinding follows. DWARF numbers the integer
// registers as the front ends do.
const Columns = 32

// frameRules say how to find the caller's registers at one instruction.
type frameRules struct {
	// The frame address, the caller's stack pointer, is base plus offset.
	base   uint64
	offset int64
	// savedAt is each saved register's distance from the frame address, else 0.
	savedAt      [Columns]int64
	returnColumn uint64
}

// Call frame instructions. The first three carry an operand in their low six bits.
const (
	cfaAdvance          = 0x40
	cfaOffset           = 0x80
	cfaRestore          = 0xc0
	cfaNop              = 0x00
	cfaAdvance1         = 0x02
	cfaAdvance2         = 0x03
	cfaAdvance4         = 0x04
	cfaOffsetExtended   = 0x05
	cfaRestoreExtended  = 0x06
	cfaSameValue        = 0x08
	cfaRememberState    = 0x0a
	cfaRestoreState     = 0x0b
	cfaDefine           = 0x0c
	cfaDefineRegister   = 0x0d
	cfaDefineOffset     = 0x0e
	cfaOffsetSigned     = 0x11
	cfaDefineOffsetSign = 0x13
	cfaArgumentsSize    = 0x2e
)

// maxRemembered bounds the rules that an entry keeps for later. Compilers keep one set.
const maxRemembered = 16

// rulesAt runs the entry's instructions up to address. It fails on those that C
// compilers do not use, and on the one that marks the outermost frame.
func (e *frameEntry) rulesAt(address uint64, order binary.ByteOrder) (rules frameRules, ok bool) {
	var remembered []frameRules
	rules.returnColumn = e.returnColumn
	save := func(column uint64, slot int64) {
		if column < Columns {
			rules.savedAt[column] = slot * e.dataScale
		}
	}
	program := cursor{slices.Concat(e.prologue, e.program), order}
	for at := e.code.Start; len(program.bytes) > 0 && at <= address; {
		op, operand := program.fixed(1), uint64(0)
		if op >= cfaAdvance {
			op, operand = op&0xc0, op&0x3f
		}
		switch op {
		case cfaNop:
		case cfaAdvance:
			at += operand * e.codeScale
		case cfaAdvance1, cfaAdvance2, cfaAdvance4:
			at += program.fixed(1<<(op-cfaAdvance1)) * e.codeScale
		case cfaOffset:
			save(operand, int64(program.unsigned()))
		case cfaOffsetExtended:
			save(program.unsigned(), int64(program.unsigned()))
		case cfaOffsetSigned:
			save(program.unsigned(), program.signed())
		case cfaRestore:
			save(operand, 0)
		case cfaRestoreExtended, cfaSameValue:
			save(program.unsigned(), 0)
		case cfaRememberState:
			if len(remembered) == maxRemembered {
				return rules, false
			}
			remembered = append(remembered, rules)
		case cfaRestoreState:
			last := len(remembered) - 1
			if last < 0 {
				return rules, false
			}
			rules, remembered = remembered[last], remembered[:last]
		case cfaDefine:
			rules.base, rules.offset = program.unsigned(), int64(program.unsigned())
		case cfaDefineRegister:
			rules.base = program.unsigned()
		case cfaDefineOffset:
			rules.offset = int64(program.unsigned())
		case cfaDefineOffsetSign:
			rules.offset = program.signed() * e.dataScale
		case cfaArgumentsSize:
			program.unsigned()
		default:
			return rules, false
		}
	}
	return rules, rules.base < Columns && e.returnColumn < Columns
}
