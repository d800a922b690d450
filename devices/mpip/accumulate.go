package mpip

import (
	"bytes"
	"encoding/binary"
	"math"
)

func (e Element) size() int {
	return [ElementCount]int{1, 2, 4, 8, 1, 2, 4, 8, 4, 8}[e]
}

func (a *access) canAccumulate(size uint32) bool {
	return a.operation < OperationCount && a.element < ElementCount && int(a.run)%a.element.size() == 0 &&
		(a.operation != OperationSwapIfEqual || a.run == size)
}

func (a *access) operandSize(size uint32) uint32 {
	switch a.operation {
	case OperationKeep:
		return 0
	case OperationSwapIfEqual:
		return 2 * size
	}
	return size
}

// accumulate applies the operand to the target, and leaves the old values in its place.
func (a *access) accumulate(target, operand []byte, order binary.ByteOrder) {
	operation := a.operation
	if operation == OperationSwapIfEqual {
		operation = OperationKeep
		if bytes.Equal(target, operand[len(target):]) {
			operation = OperationReplace
		}
	}
	size := a.element.size()
	for at := 0; at < len(target); at += size {
		x, y := target[at:at+size], operand[at:at+size]
		old := load(x, order)
		store(x, order, a.element.apply(operation, old, load(y, order)))
		store(y, order, old)
	}
}

// apply works on elements' bits, zero-extended.
func (e Element) apply(operation Operation, x, y uint64) uint64 {
	switch operation {
	case OperationKeep:
		return x
	case OperationReplace:
		return y
	case OperationBitAnd:
		return x & y
	case OperationBitOr:
		return x | y
	case OperationBitXor:
		return x ^ y
	case OperationLogicalAnd:
		return min(x, y, 1)
	case OperationLogicalOr:
		return min(x|y, 1)
	case OperationLogicalXor:
		return min(x, 1) ^ min(y, 1)
	}
	// Hosts make different NaNs, so each is replaced by the canonical one.
	switch unused := 64 - 8*e.size(); {
	case e == ElementFloat32:
		if z := calculate(operation, math.Float32frombits(uint32(x)), math.Float32frombits(uint32(y))); !math.IsNaN(float64(z)) {
			return uint64(math.Float32bits(z))
		}
		return 0x7fc00000
	case e == ElementFloat64:
		if z := calculate(operation, math.Float64frombits(x), math.Float64frombits(y)); !math.IsNaN(z) {
			return math.Float64bits(z)
		}
		return 0x7ff8000000000000
	case e <= ElementInt64:
		return uint64(calculate(operation, int64(x<<unused)>>unused, int64(y<<unused)>>unused))
	}
	return calculate(operation, x, y)
}

func calculate[T int64 | uint64 | float32 | float64](operation Operation, x, y T) T {
	switch {
	case operation == OperationSum:
		return x + y
	case operation == OperationProduct:
		return x * y
	case operation == OperationMax && y > x, operation == OperationMin && y < x:
		return y
	}
	return x
}

func load(element []byte, order binary.ByteOrder) uint64 {
	switch len(element) {
	case 1:
		return uint64(element[0])
	case 2:
		return uint64(order.Uint16(element))
	case 4:
		return uint64(order.Uint32(element))
	}
	return order.Uint64(element)
}

func store(element []byte, order binary.ByteOrder, value uint64) {
	switch len(element) {
	case 1:
		element[0] = byte(value)
	case 2:
		order.PutUint16(element, uint16(value))
	case 4:
		order.PutUint32(element, uint32(value))
	default:
		order.PutUint64(element, value)
	}
}
