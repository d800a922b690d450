package gdb

import (
	"encoding/hex"
	"strings"

	"github.com/coremesh/coremesh/translate/ir"
)

// expression is a condition in the bytecode of GDB's agent expressions. The server
// evaluates it to spare a round trip each time that it is false.
type expression []byte

// parseExpressions reads a run of XLENGTH,DIGITS.
func parseExpressions(text string) (expressions []expression, ok bool) {
	for _, item := range strings.FieldsFunc(text, func(r rune) bool { return r == 'X' || r == ';' }) {
		var length uint64
		count, digits, _ := strings.Cut(item, ",")
		code, err := hex.DecodeString(digits)
		if err != nil || !parseNumbers(count, &length) || length != uint64(len(code)) {
			return nil, false
		}
		expressions = append(expressions, code)
	}
	return expressions, true
}

// The operations that a condition can have.
const (
	opAdd, opSubtract, opMultiply                   = 0x02, 0x03, 0x04
	opDivide, opDivideUnsigned                      = 0x05, 0x06
	opRemainder, opRemainderUnsigned                = 0x07, 0x08
	opShiftLeft, opShiftRight, opShiftRightUnsigned = 0x09, 0x0a, 0x0b
	opNot, opAnd, opOr, opXor, opComplement         = 0x0e, 0x0f, 0x10, 0x11, 0x12
	opEqual, opLess, opLessUnsigned                 = 0x13, 0x14, 0x15
	opExtend, opLoad8, opLoad64                     = 0x16, 0x17, 0x1a
	opJumpIf, opJump, opConstant8, opConstant64     = 0x20, 0x21, 0x22, 0x25
	opRegister, opEnd, opDuplicate, opPop           = 0x26, 0x27, 0x28, 0x29
	opZeroExtend, opSwap, opPick, opRotate          = 0x2a, 0x2b, 0x32, 0x33
)

// readable is what an expression can read of a core.
type readable interface {
	register(number uint64) (value uint64, ok bool)
	load(address uint64, size int) (value uint64, ok bool)
}

// maxOperations ends an expression that loops.
const maxOperations = 1 << 12

// evaluation is an expression's stack and place. Once failed is set, its values mean nothing.
type evaluation struct {
	rest   []byte
	stack  []uint64
	failed bool
}

// evaluate returns false if the expression is malformed, or reads what is not there.
func (code expression) evaluate(core readable) (value uint64, ok bool) {
	e := evaluation{rest: code, stack: make([]uint64, 0, 8)}
	for count := 0; count < maxOperations && !e.failed; count++ {
		switch op := e.operand(1); {
		case op == opEnd:
			return e.pop(), !e.failed
		case op == opJump || op == opJumpIf:
			if target := e.operand(2); op == opJump || e.pop() != 0 {
				e.rest = code[min(target, uint64(len(code))):]
			}
		case opConstant8 <= op && op <= opConstant64:
			e.push(e.operand(1 << (op - opConstant8)))
		case opLoad8 <= op && op <= opLoad64:
			e.pushIf(core.load(e.pop(), 1<<(op-opLoad8)))
		case op == opRegister:
			e.pushIf(core.register(e.operand(2)))
		default:
			e.compute(op)
		}
	}
	return 0, false
}

// compute applies an operation that needs nothing but the stack.
func (e *evaluation) compute(op uint64) {
	switch top := e.pop(); op {
	case opPop:
	case opNot:
		e.push(ir.Bit(top == 0))
	case opComplement:
		e.push(^top)
	case opExtend:
		unused := 64 - min(e.operand(1), 64)
		e.push(uint64(int64(top<<unused) >> unused))
	case opZeroExtend:
		e.push(top & (1<<e.operand(1) - 1))
	case opDuplicate:
		e.push(top, top)
	case opSwap:
		e.push(top, e.pop())
	case opRotate:
		middle, bottom := e.pop(), e.pop()
		e.push(top, bottom, middle)
	case opPick:
		e.push(top)
		index := len(e.stack) - 1 - int(e.operand(1))
		e.pushIf(e.stack[max(index, 0)], index >= 0)
	default:
		e.pushIf(combine(op, e.pop(), top))
	}
}

func combine(op, a, b uint64) (result uint64, ok bool) {
	if b == 0 && opDivide <= op && op <= opRemainderUnsigned {
		return 0, false
	}
	switch op {
	case opAdd:
		return a + b, true
	case opSubtract:
		return a - b, true
	case opMultiply:
		return a * b, true
	case opDivide:
		return uint64(int64(a) / int64(b)), true
	case opDivideUnsigned:
		return a / b, true
	case opRemainder:
		return uint64(int64(a) % int64(b)), true
	case opRemainderUnsigned:
		return a % b, true
	case opShiftLeft:
		return a << b, true
	case opShiftRight:
		return uint64(int64(a) >> b), true
	case opShiftRightUnsigned:
		return a >> b, true
	case opAnd:
		return a & b, true
	case opOr:
		return a | b, true
	case opXor:
		return a ^ b, true
	case opEqual:
		return ir.Bit(a == b), true
	case opLess:
		return ir.Bit(int64(a) < int64(b)), true
	case opLessUnsigned:
		return ir.Bit(a < b), true
	}
	return 0, false
}

// operand takes a big-endian number from the code.
func (e *evaluation) operand(size int) (number uint64) {
	if len(e.rest) < size {
		e.failed = true
		return 0
	}
	for _, b := range e.rest[:size] {
		number = number<<8 | uint64(b)
	}
	e.rest = e.rest[size:]
	return number
}

func (e *evaluation) push(values ...uint64) { e.stack = append(e.stack, values...) }

func (e *evaluation) pushIf(value uint64, ok bool) {
	e.push(value)
	e.failed = e.failed || !ok
}

func (e *evaluation) pop() uint64 {
	if len(e.stack) == 0 {
		e.failed = true
		return 0
	}
	top := e.stack[len(e.stack)-1]
	e.stack = e.stack[:len(e.stack)-1]
	return top
}
